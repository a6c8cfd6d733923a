package io.leasewatch.core.leak;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKv1Secret;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aStaticRole;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.leasewatch.core.UserError;
import io.leasewatch.core.check.Verdicts;
import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.LeaseHabits;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.compare.SiblingRenders;
import io.leasewatch.core.fixture.Kv2Fixture;
import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fixture.StaticRoleFixture;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.holding.TaskEvidence;
import io.leasewatch.core.judge.Judge;
import io.leasewatch.core.leak.HoldersReport.Held;
import io.leasewatch.core.leak.HoldersReport.Holder;
import io.leasewatch.core.leak.HoldersReport.Possible;
import io.leasewatch.core.policy.Labels;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.scan.Observation;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.vaultlog.LogCoverage;
import io.leasewatch.core.vaultlog.LogReducer;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import io.leasewatch.core.vaultlog.Reads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Unless a test says otherwise, each task was created an hour ago, and the leak was found half an hour ago. */
class HoldersTest {
    private static final Instant LEAK = ago(minutes(30));
    private static final String SECRET = "arn:aws:secretsmanager:us-east-1:111122223333:secret:prod/db-Ab12Cd";
    private static final String PARAMETER = "arn:aws:ssm:us-east-1:111122223333:parameter/prod/key";

    private static HoldersReport find(String path, Instant before, ServiceFixture... services) {
        return find(
                path, before, Stream.of(services).map(ServiceFixture::observed).toList(), answersOf(services));
    }

    private static Answers answersOf(ServiceFixture... services) {
        var all = Answers.of(new HashMap<>(), new HashMap<>());
        Stream.of(services).map(ServiceFixture::answers).forEach(each -> {
            all.answers().putAll(each.answers());
            all.changeRecords().putAll(each.changeRecords());
        });
        return all;
    }

    private static HoldersReport find(String path, Instant before, List<ObservedService> services, Answers answers) {
        var look = new Observation(services, answers.answers(), List.of(), "vault", false, null, Set.of());
        var inputs = new JudgingInputs(answers, LeaseHabits.NONE, SiblingRenders.NONE, Duration.ZERO, List.of(), NOW);
        var verdicts = new Verdicts(
                look,
                services.stream()
                        .map(service -> Judge.judge(service, inputs, true))
                        .toList(),
                answers,
                Map.of(),
                List.of(),
                List.of(),
                NOW);
        return Holders.find(
                new Holders.Query(SecretPath.parse(path), before),
                verdicts,
                verdicts.answers().at(path),
                new Settings(List.of("prod"), true, 5, Set.of(), List.of(), null));
    }

    private static List<String> holding(String path, ServiceFixture... services) {
        return find(path, null, services).holders().stream()
                .map(Holder::service)
                .toList();
    }

    private static int proof(String path, ServiceFixture service) {
        return find(path, LEAK, service).proof();
    }

    private static ServiceFixture injecting(String name, String valueFrom) {
        return aService().named(name).of(aTask().withSidecar("other", Map.of(), Map.of("KEY", valueFrom)));
    }

    private static ServiceFixture startedSince(SecretFixture<?> secret) {
        return aService().holding(secret).of(aTask().created(minutes(20)));
    }

    /** The proof for a service of one task, of which Vault's log shows this. */
    private static int proof(String path, ServiceFixture service, LogCoverage start, Reads... paths) {
        ObservedService seen = service.observed();
        ObservedTask task = seen.tasks().get(0);
        Policy policy = Labels.parse(task.definition(), Map.of(), List.of(), true);
        ObservedTask logged = ObservedTask.of(
                new TaskEvidence(
                        task.task(),
                        task.definition(),
                        policy,
                        task.receiptStatus(),
                        List.of(),
                        new LoggedTask(start, List.of(paths), List.of(), Map.of(), Map.of(), null, false)),
                null);
        return find(
                        path,
                        LEAK,
                        List.of(new ObservedService(
                                seen.id(), seen.service(), List.of(logged), true, ServiceDetails.UNREAD)),
                        service.answers())
                .proof();
    }

    private static Read read(int version, boolean pinned, Instant at) {
        return new Read(
                Read.Kind.KV2,
                "secret/data/app",
                at,
                null,
                version,
                pinned,
                "d" + version,
                null,
                null,
                null,
                null,
                null,
                false);
    }

    @ParameterizedTest
    @CsvSource({
        "secret/app, kv",
        "secret/data/app, kv",
        "/secret//metadata/app/, kv",
        "v1/secret/data/app, kv",
        "https://vault.example:8200/v1/secret/data/app, kv",
        "secret/data/%61pp, kv",
        "secret/app?version=1, kv",
        "secret, kv",
        "secret/data/*, kv",
        "secret/app?version=2,",
        "secret/ap,",
        "secret/apple,",
        "sec,",
        "secret/app/data,",
        "secret/app/more,",
        "database/creds/app, lease",
        "database/roles/app, lease",
        "database/creds, lease",
        "database/creds/ap,",
        "database/static-creds/app, static",
        "database/static-roles/app, static",
        "database, lease static",
        "pki/issue/app, tls",
        "pki/roles/app, tls",
        "pki/sign/app, tls",
        "pki/issuer/root/issue/app, tls",
        "pki/roles/a,",
        "prod/db, secret",
        SECRET + ", secret",
        SECRET + ":user::, secret",
        "prod/d,",
        "arn:aws:secretsmanager:us-east-1:111122223333:secret:prod/db, secret",
        "arn:aws:secretsmanager:eu-west-1:111122223333:secret:prod/db-Ab12Cd,",
        "arn:aws:secretsmanager:us-east-1:111122223333:secret:prod/db-reader,",
        "/prod/key, by-arn by-name",
        PARAMETER + ", by-arn by-name",
        "/prod, secret by-arn by-name"
    })
    void matchesEverySpellingByWholeSegments(String path, String expected) {
        List<String> found = holding(
                path,
                aService().named("kv").holding(aKvSecret()),
                aService().named("lease").holding(aLease()),
                aService().named("static").holding(aStaticRole()),
                aService().named("tls").holding(aCertificate()),
                injecting("secret", SECRET + ":password::"),
                injecting("by-arn", PARAMETER),
                injecting("by-name", "/prod/key:3"));

        assertThat(String.join(" ", found)).isEqualTo(Objects.requireNonNullElse(expected, ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"team/kv/app", "team/kv/data/app", "team/kv/metadata/app"})
    void findsEachSpellingOfATaskFromEachOtherWhileVaultIsAway(String path) {
        assertThat(holding(
                        path,
                        aService()
                                .named("api")
                                .holding(aKvSecret().from("team/kv/data/app").unreachable()),
                        aService()
                                .named("cli")
                                .holding(aKvSecret()
                                        .from("team/kv/app")
                                        .withoutTheHook()
                                        .unreachable())))
                .containsExactly("api", "cli");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " / ",
                "*",
                "secret/a*",
                "secret/../sys",
                "secret/app?v=1",
                "a\nb",
                "arn:aws:s3:::b",
                "https://vault/ui/x"
            })
    void refusesWhatCouldOnlyMatchNothing(String path) {
        assertThatThrownBy(() -> SecretPath.parse(path)).isInstanceOf(UserError.class);
    }

    @Test
    void refusesALeaseIdWithoutRepeatingIt() {
        assertThatThrownBy(() -> holding("database/creds/app/Zq81", aService().holding(aLease())))
                .hasMessageEndingWith("give database/creds/app")
                .hasMessageNotContaining("Zq81");
    }

    @Test
    void warnsOfAPathThatNoTaskEverHeld() {
        assertThat(find("secert/app", LEAK, aService().holding(aKvSecret(), aLease()))
                        .warnings())
                .singleElement()
                .asString()
                .contains("spelling", "secret/app");
    }

    @Test
    void givesTheVersionOrSerialAndTheEvidenceButNoLeaseId() {
        var service = aService().holding(aKvSecret(), aCertificate(), aLease());

        assertThat(find("secret", null, service).holders().get(0).holds())
                .extracting(Held::secret, Held::source, Held::version, Held::evidence, Held::seenIn)
                .containsExactly(tuple("app", "secret/app", 1, "confirmed", "receipt"));
        assertThat(find("pki", null, service).holders().get(0).holds().get(0).serial())
                .isNotEmpty();
        assertThat(Json.write(find("database", null, service)))
                .contains("database/creds/app")
                .doesNotContain("creds/app/");
    }

    @Test
    void whatWasTakenSinceDoesNotCount() {
        assertThat(proof("database", aService().holding(aLease()))).isOne();
        assertThat(proof("database", startedSince(aLease().issued(minutes(20)))))
                .isZero();
        assertThat(proof("pki", aService().holding(aCertificate()))).isOne();
        assertThat(proof("pki", startedSince(aCertificate()))).isZero();
    }

    @Test
    void aTaskHoldsTheOldVersionUntilItHasLoadedTheNewOne() {
        Supplier<Kv2Fixture> rendered = () -> aKvSecret().written(minutes(10)).renderedAgain(minutes(9));

        assertThat(proof("secret/app", aService().holding(rendered.get()))).isOne();
        assertThat(proof("secret/app", aService().holding(rendered.get().signalled(minutes(8)))))
                .as("a signal that nobody confirmed")
                .isOne();
    }

    @Test
    void aNewVersionWithTheSameContentFreesNoTask() {
        assertThat(proof(
                        "secret/app",
                        aService().holding(aKvSecret().written(minutes(10)).renderedTheSame())))
                .isOne();
    }

    @Test
    void aNewTaskThatReadTheOldVersionIsAHolder() {
        assertThat(proof("secret/app", startedSince(aKvSecret().written(minutes(10)))))
                .isOne();
        assertThat(proof(
                        "secret/app",
                        startedSince(aKvSecret().written(minutes(10)).withoutTheHook())))
                .isOne();
        assertThat(proof(
                        "secret/app",
                        startedSince(aKvSecret().written(minutes(25)).withoutTheHook())))
                .isZero();
        assertThat(proof(
                        "database",
                        startedSince(aStaticRole().rotated(minutes(10)).withoutTheHook())))
                .isOne();
        assertThat(find("secret/app", LEAK, startedSince(aKvSecret().pinned().written(minutes(25))))
                        .holders())
                .singleElement()
                .satisfies(holder -> assertThat(holder.cannotReplace()).contains("pinned"));
    }

    @Test
    void aNewTaskIsPossibleWhileVaultCannotSayWhetherItsVersionIsOld() {
        assertThat(proof("secret/app", startedSince(aKvSecret().unreachable()))).isEqualTo(3);
    }

    @Test
    void aNewTaskThatReadAValueThatNobodyChangedIsAHolder() {
        HoldersReport report = find("secret/app", LEAK, startedSince(aKvSecret()));

        assertThat(report.proof()).isOne();
        assertThat(report.unchanged()).extracting(Source::currentValue).containsExactly("version 1 of secret/app");
    }

    @Test
    void aVaultUserWithNoEvidenceIsPossibleIfItStartedBeforeTheNewValueWasWritten() {
        ServiceFixture seen = aService()
                .holding(aKvSecret().written(minutes(10)).withoutTheHook())
                .of(aTask().created(minutes(5)));
        Function<Integer, ServiceFixture> unseen =
                age -> aService().named("unseen").withVariable("VAULT_ADDR").of(aTask().created(minutes(age)));

        assertThat(find("secret/app", LEAK, seen, unseen.apply(20)).proof()).isEqualTo(3);
        assertThat(find("secret/app", LEAK, seen, unseen.apply(5)).proof()).isZero();
        assertThat(find("secret", LEAK, seen, unseen.apply(5)).proof())
                .as("a folder may have unchanged secrets")
                .isEqualTo(3);
    }

    @Test
    void namesTheHoldersThatCannotBeReplaced() {
        HoldersReport report = find(
                "database",
                LEAK,
                aService().named("fine").holding(aLease()),
                aService().named("ignored").holding(aLease().option("ignore", "true"), aKvSecret()),
                aService().named("noop").holding(aLease().option("change-mode", "noop")),
                aService().named("blue").holding(aLease()).underCodeDeploy(),
                aService().named("job").holding(aLease()).standalone());

        assertThat(report.holders())
                .extracting(Holder::cannotReplace)
                .satisfiesExactly(
                        why -> assertThat(why).isNull(),
                        why -> assertThat(why).contains("ignored"),
                        why -> assertThat(why).contains("noop"),
                        why -> assertThat(why).as("a surge replaces it").isNull(),
                        why -> assertThat(why).contains("standalone"));
        assertThat(find("/prod", LEAK, aService().holding(anInjectedSecret()))
                        .holders()
                        .get(0)
                        .cannotReplace())
                .contains("not opted in");
    }

    @Test
    void vaultUsersThatCannotBeSeenArePossibleUntilTheyAreReplaced() {
        ServiceFixture[] services = {
            aService().named("unwatched").withVariable("VAULT_ADDR"),
            aService().named("no-receipt").holding(aLease()).of(aTask().withoutAReceipt()),
            aService().named("no-sources").holding(aFile()).of(aTask().withAnAgent()),
            aService().named("seen").holding(aLease()).of(aTask().withAnAgent()),
            aService().named("plain")
        };

        assertThat(find("secret/app", LEAK, services).possible())
                .extracting(Possible::service)
                .containsExactly("unwatched", "no-receipt", "no-sources");
        assertThat(find("secret/app", LEAK, services).proof()).isEqualTo(3);
        assertThat(find("database", ago(hours(2)), services).proof()).isZero();
        assertThat(find(SECRET, LEAK, services).proof()).isZero();
    }

    @Test
    void aServiceThatWasNotListedWholeIsNoProof() {
        assertThat(proof("secret/app", aService().partlyListed())).isEqualTo(3);
    }

    @Test
    void aNewTaskIsPossibleWhileWhatWouldShowItsPinCannotBeRead() {
        var unread = aService()
                .holding(aKvSecret().pinned())
                .of(aTask().created(minutes(20)).filed(unused -> new ReceiptStatus.Unread("DynamoDB is throttling")));

        assertThat(proof("secret/app", unread)).isEqualTo(3);
    }

    @Test
    void aNewTaskIsPossibleWhileItsEntriesOfTheLogCannotBeRead() {
        assertThat(proof("secret/app", aService().of(aTask().created(minutes(20))), LogCoverage.UNREADABLE))
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void aNewTaskHoldsWhatItsInjectedCopyWasMadeFrom(String ignored) {
        var service =
                startedSince(anInjectedSecret().option("vault", "secret/app").option("ignore", ignored));
        Answers answers = answersOf(service, aService().holding(aKvSecret().written(minutes(25))));

        assertThat(find("secret/app", LEAK, List.of(service.observed()), answers)
                        .proof())
                .as("the copy is behind")
                .isOne();
        answers.answers()
                .put(new Question.OfInjected("/prod/api-key"), Answer.Unreachable.byFault("SSM is throttling"));
        assertThat(find("secret/app", LEAK, List.of(service.observed()), answers)
                        .proof())
                .as("the copy may be behind")
                .isEqualTo(3);
    }

    @Test
    void aTaskHoldsAKeyWithNoLeaseThatTheLogShowsItRead() {
        Function<Instant, Reads> key = at -> {
            var log = new LogReducer("");
            List<Read> reads = new ArrayList<>();
            log.onRead(logged -> reads.add(logged.read()));
            log.add("""
                    {"time": "%s", "type": "response", "auth": {"display_name": "aws-app/a", "metadata": {"account_id": "123456789012"}}, \
                    "request": {"operation": "read", "mount_type": "aws", "path": "aws/static-creds/backup"}, \
                    "response": {"data": {"access_key": "hmac-sha256:02", "secret_key": "hmac-sha256:03"}}}""".formatted(at));
            return new Reads(reads);
        };

        assertThat(proof("aws/static-creds/backup", aService(), LogCoverage.COVERED, key.apply(ago(hours(1)))))
                .isOne();
        assertThat(proof(
                        "aws/static-creds/backup",
                        aService().of(aTask().created(minutes(20))),
                        LogCoverage.COVERED,
                        key.apply(ago(minutes(19)))))
                .as("nothing shows that the key has changed")
                .isEqualTo(3);
    }

    @Test
    void aVersionThatTheLogShowsWasFetchedLaterIsHeld() {
        var reads = new Reads(List.of(read(1, false, ago(hours(1))), read(2, false, ago(minutes(40)))));

        assertThat(proof("secret/app?version=2", aService(), LogCoverage.COVERED, reads))
                .isOne();
        assertThat(proof("secret/app?version=2", aService().label("ignore", "true"), LogCoverage.COVERED, reads))
                .isOne();
        assertThat(proof("secret/app?version=3", aService(), LogCoverage.COVERED, reads))
                .isZero();
    }

    @Test
    void aReceiptOfTheNewVersionDoesNotHideAPinThatTheLogShows() {
        var service = aService()
                .holding(aKvSecret()
                        .written(minutes(10))
                        .renderedAgain(minutes(9))
                        .signalled(minutes(8)))
                .of(aTask().reporting(file -> new Receipt.File(
                        file.path(),
                        file.rendered(),
                        file.first(),
                        List.of(new Load("app", file.rendered(), false, false)))));
        var pinned = new Reads(List.of(read(1, true, ago(hours(1)))));

        assertThat(proof("secret/app", service, LogCoverage.COVERED)).isZero();
        assertThat(proof("secret/app", service, LogCoverage.COVERED, pinned)).isOne();
    }

    @Test
    void theOldestLoadOfSeveralProcessesCounts() {
        var service = aService()
                .holding(aKvSecret().written(minutes(10)).renderedAgain(minutes(9)))
                .of(aTask().reporting(file -> new Receipt.File(
                        file.path(),
                        file.rendered(),
                        file.first(),
                        List.of(
                                new Load(
                                        "-1",
                                        Render.of(
                                                "c".repeat(64),
                                                ago(minutes(9)),
                                                file.rendered().origins(),
                                                null),
                                        true,
                                        false),
                                new Load("-2", file.first().render(), true, false)))));

        assertThat(proof("secret/app", service)).isOne();
    }

    @Test
    void aReceiptFromBeforeItsFileWasRenderedProvesNothing() {
        var service = aService()
                .holding(aLease())
                .of(aTask().whoseReporterStopped()
                        .reporting(file -> new Receipt.File(file.path(), null, null, List.of())));

        assertThat(proof("database", service)).isEqualTo(3);
    }

    @Test
    void aNewTaskIsPossibleIfWhatItReadHasNoDate() {
        assertThat(find("kv/app", LEAK, startedSince(aKv1Secret())).possible())
                .singleElement()
                .extracting(Possible::why)
                .asString()
                .contains("kv/app");
    }

    @Test
    void aVaultWhoseClockIsAheadMakesNoOldPasswordLookNew() {
        Supplier<StaticRoleFixture> role = () -> aStaticRole().vaultAheadBy(hours(24));

        assertThat(proof("database", startedSince(role.get()))).isOne();
        assertThat(proof("database", startedSince(role.get().rotated(minutes(10)))))
                .isOne();
        assertThat(proof("database", startedSince(role.get().unreachable()))).isEqualTo(3);
    }
}
