# The reporter's image. Build it for the CPU that your tasks run on; docs/hook.md has the command.
FROM alpine:3.23
RUN apk add --no-cache curl inotify-tools
COPY leasewatch-hook /usr/local/bin/leasewatch-hook
RUN chmod 755 /usr/local/bin/leasewatch-hook
# It runs as root, because ECS gives a task's volumes to root and the secret files may be any user's.
# It needs no writable root file system.
ENTRYPOINT ["/usr/local/bin/leasewatch-hook"]
CMD ["report"]
