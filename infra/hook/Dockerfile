# The reporter's image: docker build -t leasewatch-hook infra/hook
FROM alpine:3.22
RUN apk add --no-cache curl
COPY leasewatch-hook /usr/local/bin/leasewatch-hook
RUN chmod 755 /usr/local/bin/leasewatch-hook
# It runs as root, because ECS gives a task's volumes to root and the secret files may be any user's.
# It needs no writable root file system.
ENTRYPOINT ["/usr/local/bin/leasewatch-hook"]
CMD ["report"]
