package io.leasewatch.core.holding;

import static io.leasewatch.core.fixture.LoggedService.DB;
import static io.leasewatch.core.fixture.LoggedService.at;
import static io.leasewatch.core.fixture.LoggedService.withAClient;
import static io.leasewatch.core.fixture.LoggedService.withAnAgent;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.ContainerDefinition.Links;
import io.leasewatch.core.fleet.ContainerKind.Role;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.receipt.RenderDetails;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.LeaseId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a container that has finished took is not held, unless it could have left it to one that runs. */
class ContainersTest {
    private static final long DAY = 86_400;
    private static final Render CONTENT = Render.of("a", at(2), List.of(), null);

    private static LoggedService afterAJob(String jobsVolume, VaultUse app) {
        return new LoggedService()
                .running("app", Role.APP, app, new Links(Set.of("shared"), Set.of("migrate")))
                .running("migrate", Role.INIT, VaultUse.OTHER, new Links(Set.of(jobsVolume), Set.of()))
                .ended("migrate");
    }

    private static Receipt.File loadedBy(String path, String... containers) {
        return new Receipt.File(
                path,
                CONTENT,
                new Load("-", CONTENT, false, false),
                Stream.of(containers)
                        .map(by -> new Load(by, CONTENT, false, false))
                        .toList());
    }

    private static List<String> watched(LoggedService service) {
        return service.judgedAt(600).secrets().stream()
                .map(secret -> secret.policy().name())
                .toList();
    }

    private static List<Credential> held(LoggedService service) {
        return service.judgedAt(600).secrets().stream()
                .flatMap(secret -> secret.holding().held().stream())
                .toList();
    }

    private static Credential lease(String id) {
        return new Credential.Lease(new LeaseId(DB + "/" + id), null, true);
    }

    private static LoggedService withFiles(LoggedService service) {
        return service.reporting(
                loadedBy("/job", "migrate"),
                loadedBy("/both", "migrate", "app"),
                loadedBy("/app", "app"),
                loadedBy("/unread"));
    }

    @Test
    void aFileThatOnlyAFinishedJobLoadedIsNotWatched() {
        assertThat(watched(withFiles(afterAJob("own", VaultUse.NONE)))).containsExactly("/both", "/app", "/unread");
    }

    @Test
    void itIsWatchedIfTheJobSharesAVolumeWithTheApp() {
        assertThat(watched(withFiles(afterAJob("shared", VaultUse.NONE)))).contains("/job");
    }

    @Test
    void aFinishedJobsOwnLabelNamesNothingThatIsHeld() {
        var job = ContainerDefinition.of(
                "seed", "seed:1", false, Map.of("leasewatch.secret.seed.file", "/job"), Set.of(), Map.of(), null);
        LoggedService service = withAClient(VaultUse.NONE).running(job).reporting(loadedBy("/job", "seed"));
        assertThat(watched(service)).contains("seed");

        assertThat(watched(service.ended("seed"))).doesNotContain("seed");
    }

    @Test
    void ofTwoLoginsTheFirstIsTheJobs() {
        LoggedService service = afterAJob("own", VaultUse.OTHER)
                .login("job", 1, DAY)
                .lease("job", 2, "one", DAY)
                .login("app", 5, DAY)
                .lease("app", 6, "two", DAY);

        assertThat(held(service)).containsExactly(lease("two"));
    }

    @Test
    void theOnlyLoginIsTheAppsIfTheAppUsesVault() {
        assertThat(held(afterAJob("own", VaultUse.OTHER).login("t", 1, DAY).lease("t", 2, "one", DAY)))
                .containsExactly(lease("one"));
        assertThat(watched(afterAJob("own", VaultUse.NONE).login("t", 1, DAY).lease("t", 2, "one", DAY)))
                .isEmpty();
    }

    @Test
    void aLoginIsNotTakenForTheJobsIfTheAppDidNotWaitForIt() {
        LoggedService service = withAClient(VaultUse.NONE)
                .running("migrate", Role.INIT, VaultUse.OTHER, Links.NONE)
                .ended("migrate")
                .login("t", 1, DAY)
                .lease("t", 2, "one", DAY);

        assertThat(held(service)).containsExactly(lease("one"));
    }

    @Test
    void anAppCanRenewWhatItsInitAgentTook() {
        for (VaultUse use : List.of(VaultUse.NONE, VaultUse.OTHER)) {
            Containers containers = withAClient(use)
                    .running("init", Role.AGENT, VaultUse.SIDECAR, Links.NONE)
                    .ended("init")
                    .judgedAt(600)
                    .observed()
                    .containers();

            assertThat(containers.anyUsesVault()).isEqualTo(use == VaultUse.OTHER);
            assertThat(containers.appUsesVault()).isEqualTo(use == VaultUse.OTHER);
            assertThat(containers.anAgentExited()).isTrue();
        }
        assertThat(withAnAgent().judgedAt(600).observed().containers().anAgentExited())
                .isFalse();
    }

    @Test
    void aSourcesFileSaysWhichOfTwoAgentsRenderedIt() {
        var once = new Render(
                "a",
                at(2),
                List.of(),
                null,
                List.of(),
                List.of(),
                false,
                new RenderDetails(null, Duration.ZERO, false, false, null));
        LoggedService service = withAnAgent();
        assertThat(service.judgedAt(600).observed().containers().agent(once)).isEqualTo(Containers.Agent.RUNS);

        service.running("init", Role.AGENT, VaultUse.SIDECAR, Links.NONE).ended("init");

        assertThat(service.judgedAt(600).observed().containers().agent(once)).isEqualTo(Containers.Agent.EXITED);
    }
}
