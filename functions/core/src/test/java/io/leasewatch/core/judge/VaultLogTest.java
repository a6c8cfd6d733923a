package io.leasewatch.core.judge;

import static io.leasewatch.core.vaultlog.SampleLog.A;
import static io.leasewatch.core.vaultlog.SampleLog.B;
import static io.leasewatch.core.vaultlog.SampleLog.C;
import static io.leasewatch.core.vaultlog.SampleLog.CREATED;
import static io.leasewatch.core.vaultlog.SampleLog.STARTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.alert.Notices;
import io.leasewatch.core.alert.Risks;
import io.leasewatch.core.compare.BlindSpot;
import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.LeaseHabits;
import io.leasewatch.core.compare.SiblingRenders;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Strategy;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.holding.HeldSecret;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.holding.TaskEvidence;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.OtherServices;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.policy.Labels;
import io.leasewatch.core.policy.LogPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.OrderReport;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.SampleLog;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verdicts from a real audit log. Task B's Agent takes a second lease three seconds after its app has started. */
class VaultLogTest {
    private static final Instant NOW = STARTED.plusSeconds(60);
    private static final Instant SECOND_FETCH = Instant.parse("2026-12-25T17:27:18Z");
    private static final String DB = "database.creds.app";

    private final Map<String, String> tags = new HashMap<>(Map.of("leasewatch.change-mode", "restart"));
    private final Map<String, Answer> paths = new HashMap<>();
    private List<String> lines = SampleLog.lines();
    private Instant createdAt = CREATED;
    private Instant startedAt = STARTED;
    private ReceiptStatus receiptStatus = new ReceiptStatus.Missing("no receipt was looked for");
    private List<Delivery> deliveries = List.of();
    private boolean leasesLive = true;
    private boolean arriving;

    private JudgedTask judge(String id, String role) {
        return judgeService(id, role).tasks().get(0);
    }

    private JudgedService judgeService(String id, String role) {
        var definition = new TaskDefinition(
                "api:1",
                SampleLog.role(role),
                false,
                List.of(
                        ContainerDefinition.of("app", "app:1", true, Map.of(), Set.of(), Map.of(), null),
                        ContainerDefinition.of(
                                "vault-agent", "hashicorp/vault:2.0.1", false, Map.of(), Set.of(), Map.of(), null)),
                Set.of());
        Task task = SampleLog.task(id, createdAt, startedAt);
        VaultLog.Excerpt read = SampleLog.reduce(lines).whole();
        var log = new VaultLog.Excerpt(read.begins(), read.ends(), arriving, read.tasks(), read.secrets(), Set.of());
        ObservedTask observed = ObservedTask.of(
                new TaskEvidence(
                        task,
                        definition,
                        Labels.parse(definition, tags, List.of(), true),
                        receiptStatus,
                        deliveries,
                        LoggedTask.of(task, definition.roleArn(), log)),
                null);
        Map<Question, Answer> answers = new HashMap<>();
        for (HeldSecret held : observed.held()) {
            held.credentials().stream()
                    .flatMap(HeldCredential::questions)
                    .forEach(question -> answers.put(question, answer(question)));
            held.policy().paths().stream()
                    .map(path -> new Question.AtPath(path.path()))
                    .forEach(question -> answers.put(question, answer(question)));
        }
        var service = new Service(
                true,
                true,
                false,
                new Service.Counts(1, 1, 100, 200),
                false,
                Duration.ZERO,
                tags,
                List.of(),
                Strategy.ROLLING,
                List.of());
        return Judge.judge(
                new ObservedService(task.service(), service, List.of(observed), true, ServiceDetails.UNREAD),
                new JudgingInputs(
                        Answers.of(answers, Map.of()),
                        LeaseHabits.NONE,
                        SiblingRenders.NONE,
                        Duration.ZERO,
                        List.of(),
                        NOW),
                false);
    }

    private Answer answer(Question question) {
        if (question instanceof Question.AtPath at) {
            String path = at.path().replace("/data/", "/");
            return paths.getOrDefault(
                    path,
                    path.startsWith("secret/")
                            ? kv(path, CREATED)
                            : new Answer.Role(path.startsWith("pki/"), null, null, false, false, null, null));
        }
        if (question instanceof Question.OfAuthRole) {
            return new Answer.AuthRole(Duration.ofHours(1), Duration.ofHours(24), false);
        }
        assertThat(question).isInstanceOf(Question.OfLease.class);
        return leasesLive
                ? Answer.Term.of(NOW, CREATED, CREATED, CREATED.plusSeconds(3600), true, null, null)
                : Answer.Absent.ofPath();
    }

    private static Answer kv(String name, Instant... created) {
        return new Answer.Kv2(
                name,
                created.length,
                IntStream.range(0, created.length)
                        .mapToObj(i -> new Answer.Kv2.Version(i + 1, created[i], created[i], null, false))
                        .toList(),
                null);
    }

    private static List<String> findings(JudgedTask task) {
        return task.findings().stream()
                .map(finding -> finding.secret() + " " + Words.of(finding.reason()))
                .toList();
    }

    private static Verdict verdict(JudgedTask task, String name) {
        return secret(task, name).verdict();
    }

    private static JudgedSecret secret(JudgedTask task, String name) {
        return task.secrets().stream()
                .filter(each -> each.policy().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void anAgentThatFetchedAgainUnderARunningAppIsStaleWhileBothLeasesLive() {
        JudgedTask task = judge(B, "my-app");

        assertThat(findings(task)).containsExactly(DB + " render-drift");
        assertThat(task.findings().get(0).evidence()).isEqualTo(Evidence.INFERRED);
        assertThat(task.deadline()).isEqualTo(CREATED.plusSeconds(3600));
        assertThat(task.secrets().get(0).deferrable())
                .as("both its lease and its token have time left")
                .isTrue();
    }

    @Test
    void aCertificateThatWasIssuedAgainIsStaleAndCanWaitUntilTheOlderOneNearsItsEnd() {
        Instant end = Instant.ofEpochSecond(1798306032);
        Stream<String> again = lines.stream()
                .filter(line -> line.contains("pki/issue/web"))
                .map(line -> line.replace("T17:27:12", "T17:27:18")
                        .replace("hmac-sha256:1290", "hmac-sha256:0000")
                        .replace("" + end.getEpochSecond(), "" + (end.getEpochSecond() + 6)));
        lines = Stream.concat(lines.stream(), again).toList();

        JudgedSecret certificate = secret(judge(A, "app"), "pki.issue.web");

        assertThat(certificate.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.RENDER_DRIFT);
            assertThat(finding.due().deadline()).isEqualTo(end);
        });
        assertThat(certificate.deferrable()).isTrue();
        assertThat(certificate.actBy()).isStrictlyBetween(end.minus(Duration.ofHours(12)), end);
    }

    @Test
    void theLastFetchBeforeTheTaskStartedIsTheOneThatItHolds() {
        startedAt = SECOND_FETCH.plusSeconds(1);

        assertThat(judge(B, "my-app").verdict()).isEqualTo(Verdict.FRESH);
    }

    @Test
    void anAppThatSaysItReloadsHoldsTheLatestRead() {
        tags.put("leasewatch.holds", "latest");
        assertThat(judge(B, "my-app").verdict()).isEqualTo(Verdict.FRESH);

        tags.put("leasewatch.secret.db.vault", "database/creds/app");
        tags.put("leasewatch.secret.db.holds", "first");
        assertThat(findings(judge(B, "my-app"))).containsExactly("db render-drift");
    }

    @Test
    void aSignalAfterTheSecondFetchLoadsItAndOneBeforeDoesNot() {
        tags.put("leasewatch.change-mode", "signal");

        deliveries = List.of(delivery(SECOND_FETCH.minusSeconds(1)));
        assertThat(judge(B, "my-app").verdict()).isEqualTo(Verdict.STALE);
        deliveries = List.of(delivery(SECOND_FETCH.plusSeconds(1)));
        assertThat(judge(B, "my-app").verdict()).isEqualTo(Verdict.FRESH);
    }

    private static Delivery delivery(Instant at) {
        return new Delivery(B, "app", DB, at, null, Set.of());
    }

    @Test
    void aLogThatBeginsAtTheAgentsRestartNeverMakesItsTaskFresh() {
        lines = lines.stream().filter(line -> line.contains("T17:27:18")).toList();
        assertThat(findings(judge(B, "my-app"))).containsExactly(DB + " no-evidence");

        leasesLive = false;
        assertThat(findings(judge(B, "my-app"))).containsExactlyInAnyOrder(DB + " lease-gone", DB + " no-evidence");
    }

    @Test
    void aLabelledSecretIsStillJudgedByTheTasksAgeWhereTheLogLacksItsStart() {
        createdAt = CREATED.minusSeconds(3600);
        tags.put("leasewatch.secret.config.vault", "secret/app");

        assertThat(verdict(judge(A, "app"), "config")).isEqualTo(Verdict.STALE);
    }

    @Test
    void aRewriteOfTheSameDataIsNoChangeAndOtherDataIs() {
        paths.put("secret/app", kv("secret/app", CREATED, SECOND_FETCH));
        assertThat(verdict(judge(A, "app"), "secret.data.app")).isEqualTo(Verdict.FRESH);

        paths.put("secret/app", kv("secret/app", CREATED, SECOND_FETCH, SECOND_FETCH));
        assertThat(verdict(judge(A, "app"), "secret.data.app")).isEqualTo(Verdict.STALE);
    }

    @Test
    void aSecretThatWasRemovedAndWrittenAgainIsStaleThoughItsNumberIsTheSame() {
        paths.put("secret/app", kv("secret/app", NOW));

        assertThat(verdict(judge(A, "app"), "secret.data.app")).isEqualTo(Verdict.STALE);
    }

    @Test
    void aPinnedVersionAndACertificateWithAHiddenSerialAreFresh() {
        paths.put("secret/pinned", kv("secret/pinned", CREATED, NOW));
        JudgedTask task = judge(A, "app");

        assertThat(verdict(task, LogPolicy.nameOf(new VaultPath("secret/data/pinned", 1))))
                .isEqualTo(Verdict.FRESH);
        assertThat(verdict(task, "pki.issue.web")).isEqualTo(Verdict.FRESH);
        assertThat(task.secrets().stream()
                        .flatMap(secret -> secret.checks().stream())
                        .filter(check -> check.source().equals("pki/issue/web")))
                .isNotEmpty()
                .allSatisfy(check -> {
                    assertThat(check.unchecked()).contains(BlindSpot.REVOCATION);
                    assertThat(check.warning()).contains("audit-non-hmac-response-keys=serial_number");
                });
    }

    @Test
    void aWrappedReadMakesTheTaskUnknown() {
        paths.put("secret/app", kv("secret/app", CREATED, SECOND_FETCH));

        assertThat(findings(judge(C, "app"))).containsExactly(DB + " no-evidence");
    }

    @Test
    void oneIgnoreTagLeavesOutACredentialThatWasUsedOnce() {
        leasesLive = false;
        assertThat(findings(judge(A, "app"))).contains(DB + " lease-gone");

        tags.put("leasewatch.secret." + DB + ".ignore", "true");
        JudgedTask task = judge(A, "app");

        assertThat(task.stale()).isFalse();
        assertThat(task.observed().policy().optedIn()).isTrue();
        assertThat(task.warnings()).isEmpty();
    }

    @Test
    void theBreakerNamesTheTagThatIgnoresALeaseWhichIsDeadInEveryNewTask() {
        leasesLive = false;
        JudgedService judged = judgeService(B, "my-app");
        JudgedTask task = judged.tasks().get(0);
        var state = ServiceState.empty(judged.id())
                .withFailures(Failures.NONE.withAttempts(
                        Map.of(new FindingKey(DB, Reason.LEASE_GONE), 3, new FindingKey(DB, Reason.RENDER_DRIFT), 3)));
        var reviewed = new ReviewedService(judged, state, Facts.NONE);
        var orders = new RuleInput.Orders(new Settings(List.of(), true, 1, Set.of(), List.of(), null), List.of(), NOW);
        var input = RuleInput.of(reviewed, List.of(), OtherServices.of(List.of(reviewed), List.of(), orders), orders);
        SafetyRule breaker = SafetyRules.inOrder().stream()
                .filter(rule -> rule.name().equals("breaker"))
                .findFirst()
                .orElseThrow();

        Hold hold = breaker.check(new Remedy(task, Action.REDEPLOY, task.secrets(), List.of()), input)
                .orElseThrow();

        assertThat(hold.advice()).contains("leasewatch.secret." + DB + ".ignore=true");
    }

    @Test
    void aServiceWithNoTagIsJudgedAndNotOptedIn() {
        tags.clear();
        JudgedTask task = judge(B, "my-app");

        assertThat(task.stale()).isTrue();
        assertThat(task.observed().policy().optedIn()).isFalse();
    }

    @Test
    void theOwnerOfAServiceWithNoTagAndADeadLeaseGetsOneNoticeWithTheTagAndNoPage() {
        tags.clear();
        tags.put("team", "payments");
        leasesLive = false;
        JudgedService judged = judgeService(B, "my-app");
        ServiceState state = ServiceState.empty(judged.id());
        var settings = new Settings(List.of(), true, 1, Set.of(), List.of(), null);
        ServicePlan plan = new Planner(SafetyRules.inOrder())
                .plan(
                        List.of(new ReviewedService(judged, state, Facts.NONE)),
                        List.of(),
                        new RuleInput.Orders(settings, List.of(), NOW),
                        (id, error) -> {
                            throw error;
                        })
                .get(0);

        for (int sweep = 0; sweep < 2; sweep++) {
            state = Notices.reviewed(
                    Risks.after(plan, state, NOW).recorded(settings), plan, new EventStamp(NOW, "a test"));
        }

        assertThat(state.risk()).isNull();
        assertThat(state.unsent()).singleElement().satisfies(notice -> {
            assertThat(notice.detail()).isEqualTo("the lease from database/creds/app no longer works");
            assertThat(notice.subject().owner()).isEqualTo("payments");
            assertThat(notice.subject().escalation().fix())
                    .matches("aws ecs tag-resource --resource-arn arn:aws:ecs:[-\\w]+:\\d+:service/" + judged.id()
                            + " --tags key=leasewatch.change-mode,value=restart");
        });
    }

    @Test
    void aNewTaskWaitsForEntriesThatAreStillArriving() {
        JudgedTask fromFile = judge("e".repeat(32), "app");
        arriving = true;
        JudgedTask inStack = judge("e".repeat(32), "app");

        assertThat(findings(inStack)).containsExactly("(vault log) no-evidence");
        assertThat(inStack.awaitsReceipt(NOW)).isTrue();
        assertThat(inStack.awaitsReceipt(NOW.plusSeconds(600))).isFalse();
        assertThat(fromFile.awaitsReceipt(NOW)).isFalse();
    }

    @Test
    void aReceiptWinsOverTheLog() {
        var render =
                Render.of("d", NOW, List.of(Credential.Lease.of(new LeaseId("database/creds/app/second"), null)), null);
        var load = new Load("app", render, false, false);
        var file = new Receipt.File("/secrets/db.env", render, load, List.of(load));
        receiptStatus = new ReceiptStatus.Filed(
                new Receipt(1, Duration.ofHours(1), null, null, List.of(file), null, OrderReport.NONE), NOW, null);
        tags.put("leasewatch.secret.db.file", "/secrets/db.env");
        JudgedTask task = judge(B, "my-app");

        assertThat(task.verdict()).isEqualTo(Verdict.FRESH);
        assertThat(task.secrets())
                .singleElement()
                .matches(secret -> secret.holding().evidence() == Evidence.CONFIRMED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"secret/data/My App", "secret/data/a.b", "secret/data/é", "-/x", "日本/語"})
    void theNameOfAnyPathIsValidInALabel(String path) {
        String name = LogPolicy.nameOf(new VaultPath(path, 0));
        tags.put("leasewatch.secret." + name + ".ignore", "true");

        assertThat(judge(B, "my-app").observed().policy().problems()).isEmpty();
        assertThat(name).isNotEqualTo(LogPolicy.nameOf(new VaultPath("secret/data/a/b", 0)));
    }
}
