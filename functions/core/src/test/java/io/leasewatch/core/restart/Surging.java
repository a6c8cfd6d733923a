package io.leasewatch.core.restart;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Spec;
import java.util.ArrayList;
import java.util.List;

/** For tests of a surge, which look at what became of the service. */
abstract class Surging extends InAWorld {
    /** Each desired count that the watchdog has set. */
    final List<Integer> counts = new ArrayList<>();

    int fewestServing = Integer.MAX_VALUE;
    long mostRunning;

    Surging() {
        world.beforeScale = (service, count) -> counts.add(count);
    }

    Spec surged() {
        return service("api").tasks(1).reads(CONFIG).labelled("restart=surge");
    }

    /** Makes the service stale, sweeps, and lets a minute pass. Returns the old tasks. */
    List<EcsTask> begin(EcsService service) {
        List<EcsTask> old = service.tasks();
        world.afterScheduling = unused -> {
            fewestServing = Math.min(fewestServing, service.serving());
            mostRunning = Math.max(
                    mostRunning,
                    service.history.stream().filter(EcsTask::counted).count());
        };
        write(CONFIG);
        watch(ofMinutes(1));
        return old;
    }

    void assertLeftAt(EcsService service, int count) {
        assertThat(service.spec.tasks).as(world.time.story()).isEqualTo(count);
        assertThat(service.tasks()).as(world.time.story()).hasSize(count).noneMatch(EcsTask::isProtected);
        assertThat(state(service).claim()).as(world.time.story()).isNull();
    }

    void assertReplaced(EcsService service, int count) {
        assertLeftAt(service, count);
        assertThat(service.current()).isTrue();
        assertThat(fewestServing).isEqualTo(count);
        assertThat(failedRemedies()).allMatch(why -> why.contains("--desired-count"));
    }

    void assertUndone(EcsService service, List<EcsTask> old) {
        assertLeftAt(service, old.size());
        assertThat(service.tasks()).isEqualTo(old);
    }

    int attempts(EcsService service) {
        return state(service).failures().attempts().values().stream()
                .mapToInt(Integer::intValue)
                .max()
                .orElse(0);
    }
}
