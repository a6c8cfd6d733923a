package io.leasewatch.adapters.dynamodb;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.World;
import java.time.Instant;
import java.util.function.IntConsumer;

/**
 * The seven minutes after which 0.1.0 left the table in {@code upgrade-1}. One change is halted and another is in its soak, two paused
 * services have a dead certificate, and a request to replace is half carried out. The sample is valid only for this story.
 */
final class BusyFleet {
    static final Secret BAD = Secret.kv("bad");
    static final Secret GOOD = Secret.kv("good");

    final World world = new World();
    final EcsService harmed = start("harmed", BAD);
    final EcsService spared = start("spared", BAD);
    final EcsService soaking = start("soaking", GOOD);
    final EcsService waiting = start("waiting", GOOD);
    final EcsService paged = start("paged", Secret.TLS);
    final EcsService unannounced = start("unannounced", Secret.TLS);
    final EcsService leaked = start("leaked", Secret.DB);
    final EcsService queued = start("queued", Secret.DB);

    private EcsService start(String name, Secret secret) {
        return world.service(name).reads(secret).start();
    }

    /** @param sweep is called at each minute, from 0 to 6 */
    void play(Table table, IntConsumer sweep) {
        world.time.pass(ofMinutes(5));
        for (int minute = 0; minute <= 6; minute++) {
            Instant now = world.time.now();
            switch (minute) {
                case 0 -> world.lateFailures.write(BAD, ofSeconds(75), false);
                case 1 -> pauseAndRevoke(paged, table);
                case 4 -> world.vault.write(GOOD);
                case 6 -> {
                    pauseAndRevoke(unannounced, table);
                    new DynamoReplaceRequests(table)
                            .put(new ReplaceRequest(
                                    Secret.DB.path(),
                                    now,
                                    now.plus(ReplaceRequest.LIFE),
                                    false,
                                    "ada",
                                    "a leak",
                                    null));
                }
                default -> {}
            }
            world.time.pass(ofSeconds(15));
            sweep.accept(minute);
            world.time.pass(ofSeconds(45));
        }
    }

    private void pauseAndRevoke(EcsService service, Table table) {
        Instant now = world.time.now();
        new DynamoControls(table)
                .put(new Control(
                        Control.Kind.PAUSE, service.spec.id.toString(), now, now.plus(ofHours(1)), "ada", "a drill"));
        service.task(0).revoke();
    }
}
