package io.leasewatch.e2e.kinds;

import io.leasewatch.sandbox.process.Processes;
import io.leasewatch.sandbox.process.Server;
import io.leasewatch.sandbox.vault.Vault;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** A proxy on loopback that makes Vault's clock seem wrong, by moving every time in its replies. */
final class SkewedVault {
    private static final Pattern TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(?:Z|[+-]\\d\\d:\\d\\d))|(?<=\"server_time_utc\":)\\d+");

    private SkewedVault() {}

    static Server ahead(Duration by, Vault vault, Processes processes) {
        return processes.serve("skewed-vault", exchange -> {
            var reply = vault.request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString().substring("/v1/".length()),
                    Server.body(exchange),
                    Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("X-Vault-Token"), ""));
            String moved = TIME.matcher(reply.body())
                    .replaceAll(time -> time.group(1) == null
                            ? String.valueOf(Long.parseLong(time.group()) + by.toSeconds())
                            : OffsetDateTime.parse(time.group())
                                    .toInstant()
                                    .plus(by)
                                    .toString());
            Server.reply(exchange, reply.statusCode(), Map.of("Content-Type", "application/json"), moved);
        });
    }
}
