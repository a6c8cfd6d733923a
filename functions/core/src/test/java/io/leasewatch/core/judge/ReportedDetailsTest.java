package io.leasewatch.core.judge;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.compare.BlindSpot;
import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.LeaseHabits;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.Fixtures;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fixture.TaskFixture;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptParser;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Question;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What follows from a receipt's {@code login}, {@code agent}, {@code store}, {@code key} and {@code expiring}. */
class ReportedDetailsTest {
    private static final Answer HOURS_TOKEN = new Answer.AuthRole(hours(1), hours(4), false);
    private static final String LOGIN = "login auth/aws/role/app";

    /** As the hook sends it, with single quotes for double ones. */
    private static Render render(char content, Instant at, String members, String... sources) {
        String json =
                "{'v':1,'seq':1,'heartbeat':3600,'files':[{'path':'/f','rendered':{'digest':'%s','at':%d,%s'sources':[%s]}}]}"
                        .formatted(
                                String.valueOf(content).repeat(64),
                                at.getEpochSecond(),
                                members,
                                Stream.of(sources).map(line -> "'" + line + "'").collect(Collectors.joining(",")));
        return ReceiptParser.parse(json.replace('\'', '"')).files().get(0).rendered();
    }

    private static Receipt.File file(String path, Render loaded, Render rendered) {
        return new Receipt.File(path, rendered, new Load("-", loaded, !loaded.sameContent(rendered), false), List.of());
    }

    private static TaskFixture reporting(Render loaded, Render rendered) {
        return aTask().reporting(file -> file(file.path(), loaded, rendered));
    }

    private static JudgedTask judged(ServiceFixture service) {
        return service.judged().tasks().get(0);
    }

    private static List<Reason> reasons(ServiceFixture service) {
        return judged(service).findings().stream().map(Finding::reason).toList();
    }

    private static JudgedTask aDaysLease(Duration age, Answer role, String... lines) {
        Render render = render(
                'a',
                ago(age),
                "",
                Stream.concat(Stream.of("lease database/creds/app/LEASEID-api-1db1 -"), Stream.of(lines))
                        .toArray(String[]::new));
        return withADaysLease(reporting(render, render), age, role);
    }

    private static JudgedTask withADaysLease(TaskFixture task, Duration age, Answer role) {
        ServiceFixture service = aService()
                .holding(aLease().expiringIn(days(1).minus(age)).issued(age))
                .of(task.created(age));
        Map<Question, Answer> answers = new HashMap<>(service.answers().answers());
        answers.put(new Question.OfAuthRole("auth/aws/role/app", null), role);
        return Judge.judge(
                        service.observed(),
                        JudgingInputs.of(
                                service.observed(),
                                Answers.of(answers, Map.of()),
                                LeaseHabits.NONE,
                                Duration.ZERO,
                                List.of(),
                                NOW),
                        false)
                .tasks()
                .get(0);
    }

    @Test
    void theLeaseOfAnAgentThatRanOnceEndsWithTheTokensFirstGrant() {
        assertThat(aDaysLease(minutes(10), HOURS_TOKEN, LOGIN, "agent once").verdict())
                .isEqualTo(Verdict.FRESH);
        assertThat(aDaysLease(minutes(50), HOURS_TOKEN, LOGIN, "agent once").deadline())
                .isEqualTo(in(minutes(10)));
        assertThat(aDaysLease(minutes(50), HOURS_TOKEN, "login auth/aws/role/-", "agent once")
                        .deadline())
                .as("named after the task's role")
                .isEqualTo(in(minutes(10)));
    }

    @Test
    void theLeaseOfARunningAgentEndsAtTheRolesCeiling() {
        assertThat(aDaysLease(minutes(50), HOURS_TOKEN, LOGIN, "agent every 300")
                        .verdict())
                .isEqualTo(Verdict.FRESH);
        assertThat(aDaysLease(minutes(230), HOURS_TOKEN, LOGIN, "agent every 300")
                        .deadline())
                .isEqualTo(in(minutes(10)));
        assertThat(aDaysLease(minutes(230), new Answer.AuthRole(hours(1), null, false), LOGIN, "agent every 300")
                        .verdict())
                .as("a periodic token")
                .isEqualTo(Verdict.FRESH);
    }

    /** A load has the time at which the app read the file, which is later than that of the render. */
    @Test
    void theFirstLeaseWaitsForItsTokensEndHoweverLongTheAppTookToLoadIt() {
        String held = "lease database/creds/app/LEASEID-api-1db1 -";
        Render loaded = render('a', ago(minutes(9)), "", held, LOGIN, "agent every 300");
        Render rendered =
                render('b', ago(minutes(1)), "", "lease database/creds/app/later -", LOGIN, "agent every 300");
        Function<Render, JudgedSecret> after = first -> withADaysLease(
                        aTask().reporting(file -> new Receipt.File(
                                file.path(),
                                rendered,
                                new Load("-", first, true, false),
                                List.of(new Load("-", loaded, true, false)))),
                        minutes(10),
                        HOURS_TOKEN)
                .secrets()
                .get(0);

        JudgedSecret firstLease = after.apply(render('a', ago(minutes(10)), "", held, LOGIN, "agent every 300"));
        JudgedSecret laterLease = after.apply(
                render('c', ago(minutes(10)), "", "lease database/creds/app/earlier -", LOGIN, "agent every 300"));

        assertThat(firstLease.deferrable()).isTrue();
        assertThat(firstLease.actBy()).isStrictlyBetween(NOW, in(minutes(50)));
        assertThat(firstLease.holding().rewrittenAt(loaded))
                .as("which would pass for a reload by the app itself")
                .isNull();
        assertThat(laterLease.holding().rewrittenAt(loaded)).isEqualTo(loaded.at());
        assertThat(laterLease.deferrable())
                .as("its token may be much older than it")
                .isFalse();
    }

    @Test
    void onlyALeaseWhoseTokensEndIsNotKnownIsWarnedOf() {
        Function<JudgedTask, Boolean> unknown =
                task -> task.secrets().get(0).unchecked().contains(BlindSpot.TOKEN);

        assertThat(aDaysLease(minutes(10), HOURS_TOKEN, LOGIN, "agent once"))
                .returns(false, unknown)
                .returns(List.of(), JudgedTask::warnings);
        assertThat(aDaysLease(minutes(10), HOURS_TOKEN, "agent once")).returns(true, unknown);
        assertThat(aDaysLease(minutes(10), new Answer.Unreachable("denied", true, false), LOGIN, "agent once"))
                .returns(true, unknown);
    }

    @Test
    void aReceiptCanNameOnlyARoleAsItsLogin() {
        for (String path :
                List.of("secret/data/app", "auth/../secret/role/app", "auth/aws/config/client", "auth/aws/role/..")) {
            assertThat(render('a', NOW, "", "login " + path).details().login())
                    .as(path)
                    .isNull();
        }
    }

    @Test
    void aRestartWaitsNoLongerThanTheAgentsIntervalNeeds() {
        Function<String, Instant> until = line -> {
            Render render = render('a', ago(hours(1)), "", line);
            var task = aTask().reporting(file -> {
                Render first = file.rendered();
                var told = new Render(
                        first.digest(),
                        first.at(),
                        first.origins(),
                        null,
                        List.of(),
                        List.of(),
                        false,
                        render.details());
                return file(file.path(), told, told);
            });
            return judged(aService().holding(aKvSecret().written(seconds(20))).of(task))
                    .secrets()
                    .get(0)
                    .undecidedUntil();
        };

        assertThat(until.apply("agent every 30")).isEqualTo(in(seconds(70)));
        assertThat(until.apply("agent once")).isNull();
    }

    @Test
    void aStoreThatCannotBeReadIsNoEvidenceUntilSourcesIsNone() {
        Render store = render('a', ago(hours(1)), "'store':'pkcs12',");

        assertThat(reasons(aService().holding(aFile()).of(reporting(store, store))))
                .containsExactly(Reason.NO_EVIDENCE);
        assertThat(reasons(aService().holding(aFile().option("sources", "none")).of(reporting(store, store))))
                .isEmpty();
    }

    private static Render signed(char content, Instant from, Instant until, String rest) {
        return render(
                content,
                from,
                "'expiring':{'from':%d,'until':%d,'rest':'%s'},"
                        .formatted(from.getEpochSecond(), until.getEpochSecond(), rest),
                "unleased ssh/sign/app");
    }

    @Test
    void aCertificateThatWasOnlySignedAgainWaitsUntilTheLoadedOneIsDue() {
        Render loaded = signed('a', ago(hours(1)), in(hours(12)), "r");
        Function<String, JudgedSecret> after = rest -> judged(aService()
                        .holding(aFile())
                        .of(reporting(loaded, signed('b', ago(minutes(5)), in(hours(13)), rest))))
                .secrets()
                .get(0);

        assertThat(after.apply("r").deferrable()).isTrue();
        assertThat(after.apply("r").actBy()).isStrictlyBetween(in(hours(8)), in(hours(12)));
        assertThat(after.apply("other").verdict()).isEqualTo(Verdict.STALE);
        assertThat(after.apply("other").deferrable()).isFalse();
    }

    @Test
    void aSignedCertificateNearItsEndIsStale() {
        Render loaded = signed('a', ago(hours(1)), in(minutes(2)), "r");

        assertThat(reasons(aService().holding(aFile()).of(reporting(loaded, loaded))))
                .containsExactly(Reason.CERT_EXPIRING);
    }

    @Test
    void aKeyAndACertificateFromTwoCallsAreNeverReloaded() {
        for (String serialOfKey : List.of("0a", "0b")) {
            String end = " " + in(days(30)).getEpochSecond();
            Render key = render('a', ago(hours(1)), "'key':true,", "cert pki/issue/app " + serialOfKey + end);
            Render certificate = render(
                    'b',
                    ago(hours(1)),
                    "'certificates':[{'serial':'0a','from':'%s','until':'%s'}],".formatted(ago(hours(1)), in(days(30))),
                    "cert pki/issue/app 0a" + end);
            JudgedTask task = judged(aService()
                    .holding(aFile().named("key"), aFile().named("crt"))
                    .of(aTask().reporting(file -> {
                        Render render = file.path().endsWith("key") ? key : certificate;
                        return file(file.path(), render, render);
                    })));

            boolean split = serialOfKey.equals("0b");
            assertThat(task.secrets()).hasSize(2).allMatch(secret -> (secret.renderBy() != null) == split);
            assertThat(task.warnings().stream().anyMatch(warning -> warning.contains("two pkiCert calls")))
                    .isEqualTo(split);
        }
    }

    @Test
    void aPasswordThatRdsRotatedIsDueAtOnce() {
        JudgedTask rotated = judged(aService()
                .label("change-mode", "restart")
                .holding(Fixtures.anInjectedSecret().managedByRds().written(minutes(2))));
        JudgedTask written = judged(aService()
                .label("change-mode", "restart")
                .holding(Fixtures.anInjectedSecret().written(minutes(2))));

        assertThat(rotated.deadline()).isEqualTo(ago(minutes(2)));
        assertThat(rotated.secrets().get(0).actBy()).isBefore(NOW);
        assertThat(written.stale()).isTrue();
        assertThat(written.deadline()).isNull();
    }
}
