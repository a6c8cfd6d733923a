package io.leasewatch.sandbox.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.process.Processes;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** A function's EventBridge schedule, at the pace that a test chooses. */
public final class Schedule {
    private final Processes processes;
    private final LambdaFunction function;
    private final String ruleArn;
    private final JsonNode target;
    private final AtomicInteger generation = new AtomicInteger();

    /** From one of the {@code Targets} of an {@code AWS::Events::Rule}. */
    public Schedule(Processes processes, LambdaFunction function, String ruleArn, JsonNode target) {
        this.processes = processes;
        this.function = function;
        this.ruleArn = ruleArn;
        this.target = target;
    }

    /** Delivers one scheduled event, and waits for the function. */
    public Invocation fire() {
        ObjectNode event = Json.object(
                "version",
                "0",
                "id",
                UUID.randomUUID().toString(),
                "detail-type",
                "Scheduled Event",
                "source",
                "aws.events",
                "account",
                Account.ID,
                "time",
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                "region",
                Account.REGION,
                "resources",
                List.of(ruleArn),
                "detail",
                Json.object());
        return function.invoke(target.path("Input").asText(event.toString()));
    }

    /**
     * Fires now and then once a period. Unlike EventBridge it waits for a run that is late, so that a short period on a
     * slow machine does not pile up JVMs. For overlap, call {@link #fire} from several threads.
     */
    public void start(Duration period) {
        int mine = generation.incrementAndGet();
        processes.thread("schedule", () -> {
            while (generation.get() == mine) {
                Duration rest = Duration.between(Instant.now(), fire().at().plus(period));
                if (!Wait.pause(rest.isNegative() ? Duration.ZERO : rest)) {
                    return;
                }
            }
        });
    }

    /** Stops firing. A run that has begun goes on. */
    public void stop() {
        generation.incrementAndGet();
    }
}
