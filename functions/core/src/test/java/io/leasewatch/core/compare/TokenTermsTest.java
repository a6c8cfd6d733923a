package io.leasewatch.core.compare;

import static io.leasewatch.core.fixture.LoggedService.DB;
import static io.leasewatch.core.fixture.LoggedService.at;
import static io.leasewatch.core.fixture.LoggedService.withAClient;
import static io.leasewatch.core.fixture.LoggedService.withAnAgent;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.fleet.ContainerDefinition.Links;
import io.leasewatch.core.fleet.ContainerKind.Role;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.receipt.RenderDetails;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who holds a token decides whether its renewals are counted on. Each token is granted an hour, and each lease a day. */
class TokenTermsTest {
    private static final long HOUR = 3600;
    private static final long DAY = 24 * HOUR;

    private static LoggedService leased(LoggedService service) {
        service.role = new Answer.AuthRole(ofHours(1), ofHours(4), false);
        return service.login("t", 1, HOUR).lease("t", 2, "one", DAY);
    }

    private static LoggedService again(LoggedService service) {
        return service.login("later", 300, HOUR).lease("later", 400, "two", DAY);
    }

    private static LoggedService besideAnInitAgent(VaultUse use) {
        return withAClient(use)
                .running("init", Role.AGENT, VaultUse.SIDECAR, Links.NONE)
                .ended("init");
    }

    private static TokenTerms terms(LoggedService service, int lease, long time) {
        JudgedTask task = service.judgedAt(time);
        JudgedSecret secret = task.secrets().get(0);
        HeldCredential held = secret.credentials().get(lease).held();
        var question = new Question.OfLease(((Credential.Lease) held.credential()).id());
        return new TokenTerms(
                held,
                (Answer.Term) service.inputs.answers().to(question),
                SecretUnderReview.asHeld(task.observed(), secret.policy(), secret.holding(), service.inputs));
    }

    private static Answer.Term token(LoggedService service, int lease) {
        return (Answer.Term) terms(service, lease, 1000).find();
    }

    private static boolean countedOn(LoggedService service, int lease) {
        return token(service, lease).expiresAt().equals(at(1000 + HOUR));
    }

    private static boolean mayLapse(LoggedService service) {
        return terms(service, 0, 1000).mayLapse();
    }

    @Test
    void anAppsTokenMayLapseUntilItShowsThatItRenews() {
        assertThat(mayLapse(leased(withAClient(VaultUse.OTHER)))).isTrue();
        assertThat(mayLapse(leased(withAClient(VaultUse.OTHER)).renewal("t", 500, HOUR)))
                .isFalse();
        assertThat(mayLapse(leased(withAClient(VaultUse.SPRING_CLOUD_VAULT)))).isFalse();
    }

    @Test
    void anAgentsTokenMayLapseOnlyOnceItHasTakenAnother() {
        assertThat(mayLapse(leased(withAnAgent()))).isFalse();
        assertThat(mayLapse(leased(withAnAgent()).lease("t", 400, "two", DAY))).isFalse();
        assertThat(mayLapse(again(leased(withAnAgent())))).isTrue();
    }

    @Test
    void onlyTheFirstTokenIsTheInitAgents() {
        LoggedService service = again(leased(besideAnInitAgent(VaultUse.OTHER)));

        assertThat(token(service, 0).renewable()).isFalse();
        assertThat(token(service, 1).renewable()).isTrue();
    }

    @Test
    void anInitAgentsTokenCanBeRenewedOnlyByAnAppThatTookItOver() {
        assertThat(token(leased(besideAnInitAgent(VaultUse.SPRING_CLOUD_VAULT)), 0)
                        .renewable())
                .isTrue();
        assertThat(token(leased(besideAnInitAgent(VaultUse.OTHER)).renewal("t", 500, HOUR), 0)
                        .renewable())
                .isTrue();
        assertThat(token(leased(besideAnInitAgent(VaultUse.NONE)).renewal("t", 3, HOUR), 0)
                        .renewable())
                .isFalse();
    }

    @Test
    void aRunningAgentIsCountedOnOnlyForATokenThatMustBeItsOwn() {
        assertThat(countedOn(leased(withAnAgent()), 0)).isTrue();
        assertThat(countedOn(again(leased(withAnAgent())), 1)).isTrue();
        assertThat(countedOn(
                        leased(besideAnInitAgent(VaultUse.NONE)
                                .running("sidecar", Role.AGENT, VaultUse.SIDECAR, Links.NONE)),
                        0))
                .as("the one login may be the init Agent's")
                .isFalse();
        assertThat(countedOn(
                        again(leased(withAClient(VaultUse.OTHER)
                                .running("sidecar", Role.AGENT, VaultUse.SIDECAR, Links.NONE))),
                        1))
                .as("the later login may be the app's")
                .isFalse();
    }

    @Test
    void springIsCountedOnForItsLatestTokenAndForAnyThatItHasRenewed() {
        LoggedService service = again(leased(withAClient(VaultUse.SPRING_CLOUD_VAULT)));
        assertThat(countedOn(service, 1)).isTrue();
        assertThat(countedOn(service, 0)).isFalse();

        assertThat(countedOn(service.renewal("t", 500, HOUR), 0)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"3599, false", "3598, true"})
    void aRenewalThatIsOneSecondShortIsRoundingAndNoCeiling(long grant, boolean ceiling) {
        LoggedService service = leased(withAnAgent()).renewal("t", 500, grant);
        service.role = new Answer.Unreachable("denied", true, false);

        assertThat(token(service, 0).maxTtl() != null).isEqualTo(ceiling);
    }

    @Test
    void anAppsTokenHasItsRolesCeiling() {
        assertThat(token(leased(withAClient(VaultUse.OTHER)), 0).maxTtl()).isEqualTo(ofHours(4));
    }

    @Test
    void aRenewalIsMissedOnlyOnceItsEntryWouldHaveArrived() {
        LoggedService service = leased(withAClient(VaultUse.OTHER));
        assertThat(token(service, 0).seenAt()).isEqualTo(at(1000 - 120));

        service.arriving = false;
        service.logEnds = at(600);
        assertThat(token(service, 0).seenAt()).as("never renewed").isEqualTo(at(1000));
        assertThat(token(service.renewal("t", 500, HOUR), 0).seenAt())
                .as("in a log that has stopped")
                .isEqualTo(at(600));
    }

    @Test
    void aTokenThatHasOutlivedItsEntriesMayEndAtAnyMomentOnceItIsLetGo() {
        Answer inUse = terms(leased(withAClient(VaultUse.OTHER)), 0, 2 * HOUR).find();
        Answer letGo =
                terms(again(leased(withAClient(VaultUse.OTHER))), 0, 2 * HOUR).find();

        assertThat(((Answer.Unreachable) inUse).why()).endsWith("the log lacks its renewals");
        assertThat(((Answer.Term) letGo).expiresAt()).isEqualTo(at(2 * HOUR + 120));
    }

    private static Render withLease(String id, long time, String login) {
        return new Render(
                id,
                at(time),
                List.of(new Credential.Lease(new LeaseId(DB + "/" + id), null, true)),
                null,
                List.of(),
                List.of(),
                false,
                new RenderDetails(login, null, false, false, null));
    }

    private static LoggedService loadedAndRendered(LoggedService service, Render loaded, Render rendered) {
        return service.reporting(
                new Receipt.File("/db", rendered, new Load("-", loaded, !loaded.equals(rendered), false), List.of()));
    }

    @Test
    void aReceiptsLeaseGetsTheTokenOfItsOwnRead() {
        Render second = withLease("two", 400, null);
        LoggedService service = loadedAndRendered(again(leased(withAnAgent())), second, second);

        assertThat(token(service, 0).issuedAt()).isEqualTo(at(300));
    }

    @Test
    void aTokenIsStillInUseIfTheLogShowsTheNewLeaseUnderIt() {
        for (String caller : List.of("t", "unseen")) {
            LoggedService service =
                    leased(withAnAgent()).login("unseen", 0, HOUR).lease(caller, 400, "two", DAY);

            assertThat(mayLapse(loadedAndRendered(service, withLease("one", 2, null), withLease("two", 400, null))))
                    .as(caller)
                    .isEqualTo(!caller.equals("t"));
        }
    }

    @Test
    void withNoLoginInTheLogTheRoleDatesTheTokenOrSaysWhyItCannot() {
        LoggedService service = leased(withAnAgent()).lease("t", 400, "two", DAY);
        service.lines.subList(1, service.lines.size()).clear();
        loadedAndRendered(
                service, withLease("one", 2, "auth/aws/role/app"), withLease("two", 400, "auth/aws/role/app"));

        service.role = new Answer.AuthRole(ofHours(1), ofMinutes(50), false);
        assertThat(token(service, 0).expiresAt()).isEqualTo(at(2 + 3000));
        service.role = new Answer.Unreachable("denied", true, false);
        assertThat(((Answer.Unreachable) terms(service, 0, 1000).find()).why()).isEqualTo("denied");
    }
}
