package io.leasewatch.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Action;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("seed", 1);
    private static final int HISTORIES = Integer.getInteger("histories", 1_000);
    private static final int MOST_STORIES = 10;

    @Test
    void noHistoryBreaksAPromise() {
        Map<Action, Integer> acts = new TreeMap<>();
        List<Long> failedSeeds = new ArrayList<>();
        long sweeps = 0;
        int allFresh = 0;
        for (int i = 1; i <= HISTORIES; i++) {
            var history = new History(FIRST_SEED + i - 1);
            try {
                history.run();
            } catch (AssertionError e) {
                failedSeeds.add(FIRST_SEED + i - 1);
                if (failedSeeds.size() <= MOST_STORIES) {
                    e.printStackTrace(System.out);
                }
            }
            World world = history.world;
            world.ecs.acts.forEach(act -> acts.merge(act.action(), 1, Integer::sum));
            sweeps += world.watchdog.sweeps;
            if (world.ecs.all().stream()
                    .flatMap(service -> service.tasks().stream())
                    .allMatch(EcsTask::current)) {
                allFresh++;
            }
            if (i % 10_000 == 0 || i == HISTORIES) {
                System.out.printf("%d histories, %d sweeps, %s; %d ended all fresh%n", i, sweeps, acts, allFresh);
            }
        }

        assertThat(failedSeeds).as("the seeds whose histories broke a promise").isEmpty();
        if (HISTORIES >= 100) {
            assertThat(acts)
                    .containsKeys(
                            Action.SIGNAL, Action.SCRIPT, Action.HTTP, Action.STOP, Action.REDEPLOY, Action.SURGE);
            assertThat(allFresh)
                    .as("a watchdog that held everything would be safe too")
                    .isGreaterThan(HISTORIES / 2);
        }
    }

    @Test
    void aSeedAlwaysTellsTheSameStory() {
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(storyOf(seed)).isEqualTo(storyOf(seed));
        }
    }

    private static String storyOf(long seed) {
        var history = new History(seed);
        history.run();
        return history.world.time.story();
    }
}
