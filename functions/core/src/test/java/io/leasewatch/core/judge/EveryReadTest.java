package io.leasewatch.core.judge;

import static io.leasewatch.core.fixture.LoggedService.at;
import static io.leasewatch.core.fixture.LoggedService.withAClient;
import static io.leasewatch.core.fixture.LoggedService.withAnAgent;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.compare.BlindSpot;
import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.LeaseHabits;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.fleet.ContainerDefinition.Links;
import io.leasewatch.core.fleet.ContainerKind.Role;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** A task holds all that it took, and none of it is replaced before it is due. */
class EveryReadTest {
    private static final long HOUR = 3600;
    private static final long DAY = 24 * HOUR;

    private static LoggedService aClient() {
        return withAClient(VaultUse.OTHER).login("t", 1, 30 * DAY);
    }

    private static List<Reason> reasons(JudgedTask task) {
        return task.findings().stream().map(Finding::reason).toList();
    }

    @Test
    void ofTwoCertificatesFromOneRoleTheShorterIsDue() {
        LoggedService service = aClient().certificate("t", 2, "short", HOUR).certificate("t", 3, "long", DAY);

        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.FRESH);
        assertThat(reasons(service.judgedAt(2 * HOUR))).containsExactly(Reason.CERT_EXPIRING);
    }

    @Test
    void aLaterCertificateReplacesOnlyOneOfTheSameName() {
        assertThat(aClient()
                        .certificate("t", 2, "api", DAY)
                        .certificate("t", HOUR, "web", DAY)
                        .judgedAt(2 * HOUR)
                        .verdict())
                .isEqualTo(Verdict.FRESH);

        JudgedTask again = aClient()
                .certificate("t", 2, "api", DAY)
                .certificate("t", HOUR, "api", 2 * DAY)
                .judgedAt(2 * HOUR);
        assertThat(again.deadline()).isEqualTo(at(DAY));
        assertThat(again.secrets().get(0).deferrable()).isTrue();
    }

    @Test
    void twoLeasesAtStartUpAreBothHeld() {
        LoggedService service = aClient().lease("t", 15, "one", DAY).lease("t", 40, "two", DAY);
        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.FRESH);

        for (String id : List.of("one", "two")) {
            service.answers.clear();
            service.answers.put(new Question.OfLease(new LeaseId(LoggedService.DB + "/" + id)), Answer.Absent.ofPath());
            assertThat(reasons(service.judgedAt(600))).containsExactly(Reason.LEASE_GONE);
        }
    }

    @Test
    void anInitAgentsLeaseBesideASidecarsIsDueByItsOwnEnd() {
        LoggedService service = withAnAgent()
                .running("vault-init", Role.AGENT, VaultUse.SIDECAR, Links.NONE)
                .ended("vault-init")
                .login("init", 1, 30 * DAY)
                .lease("init", 2, "one", 2 * HOUR)
                .login("side", 6, 30 * DAY)
                .lease("side", 7, "two", DAY);

        assertThat(service.judgedAt(HOUR).verdict()).isEqualTo(Verdict.FRESH);
        assertThat(service.judgedAt(2 * HOUR - 300).deadline()).isEqualTo(at(2 * HOUR + 2));
    }

    @Test
    void aLaterLeaseLeavesTheOlderOneUntilItIsDueOrShownToBeInUse() {
        LoggedService service = aClient().lease("t", 2, "one", 10 * HOUR).lease("t", HOUR, "two", 10 * HOUR);

        JudgedSecret secret = service.judgedAt(2 * HOUR).secrets().get(0);
        assertThat(secret.deferrable()).isTrue();
        assertThat(secret.actBy()).isStrictlyBetween(at(7 * HOUR), at(10 * HOUR));
        assertThat(service.leaseRenewed("one", HOUR + 600).judgedAt(2 * HOUR).verdict())
                .isEqualTo(Verdict.FRESH);
    }

    @Test
    void aMigrationsLeaseIsNotHeldUnlessItSharesAVolume() {
        for (String volume : List.of("own", "shared")) {
            LoggedService service = new LoggedService()
                    .running("app", Role.APP, VaultUse.NONE, new Links(Set.of("shared"), Set.of("migrate")))
                    .running("migrate", Role.INIT, VaultUse.OTHER, new Links(Set.of(volume), Set.of()))
                    .ended("migrate")
                    .login("t", 1, 30 * DAY)
                    .lease("t", 2, "one", HOUR);

            assertThat(service.judgedAt(HOUR - 60).stale()).as(volume).isEqualTo(volume.equals("shared"));
        }
    }

    @Test
    void aReadWithNoLeaseOrDateIsKeptAndADifferentOneIsAChange() {
        BiConsumer<LoggedService, Integer> read = (service, time) -> service.entry(
                "t",
                time,
                "read",
                "aws/static-creds/app",
                "aws",
                "{}",
                "\"data\":{\"secret_key\":\"hmac-sha256:%d\",\"ttl\":%d}".formatted(time / 1000, time));
        LoggedService service = aClient();
        read.accept(service, 2);
        read.accept(service, 900);
        assertThat(service.judgedAt(950).verdict()).isEqualTo(Verdict.FRESH);
        assertThat(service.judgedAt(950).secrets()).singleElement().matches(secret -> secret.depth() == Depth.FILE);

        read.accept(service, 1200);
        assertThat(reasons(service.judgedAt(1300))).containsExactly(Reason.RENDER_DRIFT);
    }

    @Test
    void aSignedSshKeyIsUnknownAndAnEncryptionIsNoCredential() {
        LoggedService service = aClient()
                .lease("t", 2, "one", DAY)
                .entry(
                        "t",
                        3,
                        "update",
                        "transit/encrypt/app",
                        "transit",
                        "{}",
                        "\"data\":{\"ciphertext\":\"hmac-sha256:1\"}");
        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.FRESH);

        service.entry("t", 3, "update", "ssh/sign/app", "ssh", "{}", "\"data\":{\"signed_key\":\"hmac-sha256:1\"}");
        assertThat(reasons(service.judgedAt(600))).containsExactly(Reason.NO_EVIDENCE);
    }

    @Test
    void aLeaseOfAnotherClusterIsUnknownUnlessThisOneHasShownTheServicesLeases() {
        LoggedService service = aClient().lease("t", 2, "one", DAY);
        service.answers.put(
                new Question.OfLease(new LeaseId(LoggedService.DB + "/one")), new Answer.NotInThisCluster());
        assertThat(reasons(service.judgedAt(600))).containsExactly(Reason.NO_EVIDENCE);

        service.habits = new LeaseHabits(Map.of(LoggedService.DB, DAY), Map.of());
        assertThat(reasons(service.judgedAt(600))).containsExactly(Reason.LEASE_GONE);
    }

    @Test
    void eachCertificateDatesFromItsOwnRead() {
        JudgedTask task = aClient()
                .certificate("t", 2, "api", DAY)
                .certificate("t", 5 * HOUR, "web", 5 * HOUR + 600)
                .judgedAt(5 * HOUR + 60);

        assertThat(task.secrets().get(0).checks())
                .extracting(CredentialCheck::held)
                .containsExactly("the certificate of " + at(2), "the certificate of " + at(5 * HOUR));
        assertThat(task.verdict())
                .as("the second has not yet lived half of its ten minutes")
                .isEqualTo(Verdict.FRESH);
    }

    @Test
    void aRevocationIsMatchedByTheHashOfTheSerial() {
        LoggedService service = aClient().certificate("t", 2, "api", DAY);
        // The hash of a serial is here the time of its issue.
        for (int serial = 3; serial < 300; serial++) {
            revoke(service, serial, 400);
        }
        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.FRESH);

        revoke(service, 2, 300);

        assertThat(reasons(service.judgedAt(600))).containsExactly(Reason.CERT_REVOKED);
        assertThat(service.judgedAt(600).deadline()).isEqualTo(at(300));
    }

    private static void revoke(LoggedService service, int serial, long time) {
        service.entry(
                "",
                time,
                "update",
                "pki/revoke",
                "pki",
                "{\"serial_number\":\"hmac-sha256:%d\"}".formatted(serial),
                "\"data\":{\"revocation_time\":1}");
    }

    @Test
    void aReplacedLeaseIsDueAtOnceIfItsEndIsUnknownButNotWhileVaultCannotSay() {
        LoggedService service = aClient().lease("t", 2, "one", DAY).lease("t", HOUR, "two", DAY);
        var first = new Question.OfLease(new LeaseId(LoggedService.DB + "/one"));

        service.answers.put(first, new Answer.Untold("it is not known"));
        assertThat(service.judgedAt(2 * HOUR).secrets().get(0).actBy()).isEqualTo(at(HOUR));
        service.answers.put(first, Answer.Unreachable.byFault("Vault is sealed"));
        assertThat(service.judgedAt(2 * HOUR).secrets().get(0).actBy()).isNull();
    }

    @Test
    void aCertificateWhoseLeaseTheLogShowsHasNoBlindSpotInItsToken() {
        LoggedService service = aClient().certificate("t", 2, "api", DAY);
        assertThat(service.judgedAt(600).secrets().get(0).unchecked()).contains(BlindSpot.CERTIFICATE_TOKEN);

        service.lines.replaceAll(line -> line.replace(
                "\"data\":{\"certificate\"",
                "\"secret\":{\"lease_id\":\"pki/issue/web/1\"},\"data\":{\"certificate\""));
        service.answers.put(
                new Question.OfLease(new LeaseId("pki/issue/web/1")),
                Answer.Term.of(at(600), at(2), at(2), at(DAY), false, null, null));

        assertThat(service.judgedAt(600).secrets().get(0).unchecked()).doesNotContain(BlindSpot.CERTIFICATE_TOKEN);
    }
}
