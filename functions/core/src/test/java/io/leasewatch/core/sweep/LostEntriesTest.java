package io.leasewatch.core.sweep;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.world.AuthRole;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the log has of a task can show that it has lost the task's login or its first read. */
class LostEntriesTest extends InAWorld {
    private EcsService withItsFirstReadLost(Secret secret, boolean namesPaths) {
        world.log.subscribe();
        world.log.intake = line -> line.contains("\"read\"") ? "{}" : line;
        var api =
                start(service("api").reads(secret).labelled("change-mode=noop").with(spec -> {
                    spec.receipts = false;
                    spec.namesPaths = namesPaths;
                    spec.agentContainer = true;
                    spec.agent = Spec.Agent.RUNS;
                    spec.authRole = new AuthRole("api", ofMinutes(60), ofMinutes(6000));
                }));
        world.time.pass(ofMinutes(10));
        world.log.intake = line -> line;
        return api;
    }

    private List<Verdict> verdicts(EcsService service) {
        world.time.pass(ofSeconds(400));
        sweep();
        return plan(service).reviewed().judged().tasks().stream()
                .map(JudgedTask::verdict)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"true, STALE", "false, UNKNOWN"})
    void aLaterVersionDoesNotPassForTheOneThatTheAppLoaded(boolean namesPaths, Verdict verdict) {
        var api = withItsFirstReadLost(CONFIG, namesPaths);
        write(CONFIG);

        assertThat(verdicts(api)).containsOnly(verdict);
    }

    @Test
    void aLaterLeaseDoesNotPassForTheOneThatTheAppLoaded() {
        var api = withItsFirstReadLost(Secret.DB, false);
        api.tasks().forEach(task -> task.restartAgent());

        assertThat(verdicts(api)).containsOnly(Verdict.UNKNOWN);
    }

    @Test
    void aTaskWhoseLoginIsLostIsNotFreshByItsInjectedSecret() {
        world.log.subscribe();
        world.log.intake = line -> line.contains("/login") ? "{}" : line;
        var api = start(service("api").reads(CONFIG, Secret.injected("key")).with(spec -> {
            spec.receipts = false;
            spec.namesPaths = false;
            spec.authRole = new AuthRole("api", ofMinutes(60), ofMinutes(6000));
        }));

        assertThat(verdicts(api)).containsOnly(Verdict.UNKNOWN);
    }
}
