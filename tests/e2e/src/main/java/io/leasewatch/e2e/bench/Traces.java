package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.aws.Call;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.stack.Stack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/** When things happened, read afterwards from what they left, so that no polling of ours blurs the time. */
final class Traces {
    private Traces() {}

    static Instant modified(Path file) {
        try {
            return Files.getLastModifiedTime(file).toInstant();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean holds(Path file, String value) {
        return Directories.read(file).strip().equals("PW=" + value);
    }

    /** When ECS was first told to redeploy the service, from a time on. */
    static Optional<Instant> redeployed(Stack stack, Service service, Instant since) {
        return stack
                .calls()
                .to("ecs:UpdateService")
                .since(since)
                .where(call ->
                        call.status() == 200 && call.request().text("service").equals(service.name()))
                .list()
                .stream()
                .map(Call::at)
                .min(Comparator.naturalOrder());
    }
}
