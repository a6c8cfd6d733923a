package io.leasewatch.e2e.reload;

import static io.leasewatch.e2e.Workloads.printed;
import static io.leasewatch.e2e.Workloads.ready;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.e2e.Workloads;
import io.leasewatch.e2e.demo.Nginx;
import io.leasewatch.e2e.demo.SignalDemo;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.app.Logins;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.ssm.ExecFault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Credentials that a real Agent renews, or fails to, in tasks that reload in place. */
class RenewalTest {
    private static final Sandbox SANDBOX = Sandbox.shared();

    private static Workloads shop;
    private static Watchdog watchdog;

    @BeforeAll
    static void deploy() {
        shop = Workloads.under("renewal", "EnableRunCommand", "true", "EnableExec", "true", "EnableKv1", "true");
        watchdog = shop.watchdog();
        shop.sweepEvery(ofSeconds(2));
    }

    @AfterAll
    static void delete() {
        shop.close();
    }

    @Scenario
    void nginxReloadsItselfThreeTimesAndOneThatIgnoresItsSignalIsReplaced() {
        var printed = new ByteArrayOutputStream();

        boolean kept = SignalDemo.run(SANDBOX, new PrintStream(printed, true, UTF_8));

        assertThat(printed.toString(UTF_8))
                .containsPattern("renewals seen on the wire +3 of 3\n")
                .containsPattern("restarts +0\n")
                .containsPattern("failed requests +0 of [1-9]\\d+\n")
                .contains("confirmed\n", "caught, replaced\n");
        assertThat(kept).as(printed.toString(UTF_8)).isTrue();
    }

    /** Left to itself, the Agent would read the secret again only after the test has given up. */
    @Scenario
    void hurriesTheAgentAndSignalsATaskThatNoOtherRouteReaches() {
        var engines = SANDBOX.vault().engines();
        AppTask definition = shop.hooked("ordered")
                .takesOrders(watchdog.stack())
                .app(
                        "busybox:1.0.0",
                        "sh",
                        "-c",
                        "trap 'cat /secrets/kv2.env' HUP; trap exit TERM; echo ready; while :; do sleep 3600 & wait; done")
                .template("kv2", "/secrets/kv2.env")
                .env(AppTask.AGENT, "KV2_PATH", engines.putKv2("renewal-ordered", Map.of("PW", "old")))
                .label("leasewatch.secret.kv.file", "/secrets/kv2.env")
                .label("leasewatch.change-mode", "signal");
        Service web = ready(watchdog.cluster().service("ordered", definition.register()));
        Task task = web.tasks().get(0);
        shop.awaitReceipt(task);

        engines.putKv2("renewal-ordered", Map.of("PW", "new"));

        shop.await(web, "finding-closed", "secret", "kv");
        assertThat(printed(task, "PW=new")).isOne();
        assertThat(web.allTasks()).containsExactly(task);
    }

    @Scenario
    void signalsATaskWhoseLeasePassesItsMaxTtl() {
        Duration maxTtl = ofSeconds(50);
        String credentials = SANDBOX.databaseRole("renewal-rollover", maxTtl, maxTtl);
        Service api = watchdog.cluster()
                .service(
                        "rollover",
                        watchdog.databaseTask("rollover", credentials)
                                .reloadsFrom("/secrets/db.env")
                                .label("leasewatch.secret.db.env", "false")
                                .label("leasewatch.change-mode", "signal")
                                .register())
                .enableExec()
                .start();
        Instant ended = Instant.now().plus(maxTtl).plusSeconds(1);

        shop.await(api, "action-verified", "action", "signal");
        Wait.until(
                "logins after the first lease's end",
                () -> Logins.of(api).since(ended).lines().size() > 1);

        assertThat(Logins.of(api).failed()).isZero();
        assertThat(Logins.of(api).loaded()).hasSizeGreaterThan(1).doesNotHaveDuplicates();
        assertThat(api.allTasks()).hasSize(1);
        assertThat(shop.told(api, "action-taken", "action")).containsOnly("signal");
    }

    @Scenario
    void restartsOnceForTwoFilesThatTheAgentNeverRendersAgain() {
        String certificate = putKv1("certificate", "old");
        String key = putKv1("key", "old");
        AppTask definition = shop.hooked("kv1")
                .templateText(kv1Template(certificate, "/secrets/certificate"), "/secrets/certificate")
                .templateText(kv1Template(key, "/secrets/key"), "/secrets/key")
                .label("leasewatch.secret.certificate.file", "/secrets/certificate")
                .label("leasewatch.secret.key.file", "/secrets/key")
                .label("leasewatch.change-mode", "signal")
                .label("leasewatch.render-timeout", "15s");
        Service web =
                ready(watchdog.cluster().service("kv1", definition.register()).enableExec());
        Task old = web.tasks().get(0);
        shop.awaitReceipt(old);
        shop.awaitSweep();
        Instant changed = Instant.now();

        putKv1("certificate", "new");
        putKv1("key", "new");

        shop.await(web, "action-verified", "action", "redeploy");
        Task replacement = web.tasks().get(0);
        assertThat(shop.told(web, "action-held", "heldBy")).contains("awaiting-render");
        assertThat(printed(old, "reloaded")).isZero();
        assertThat(web.allTasks()).containsExactly(old, replacement);
        assertThat(replacement.createdAt()).isAfter(changed.plusSeconds(14));
        shop.await(web, "finding-closed", "secret", "certificate");
        shop.await(web, "finding-closed", "secret", "key");
        assertThat(shop.told(web, "action-taken", "action")).containsExactly("redeploy");
        assertThat(List.of("certificate", "key"))
                .map(file -> Directories.read(replacement.volume("secrets").resolve(file)))
                .containsOnly("pem=new\n");
    }

    @Scenario
    void runsTheShippedScriptOnceTheContainerCanTakeItAndSeesTheLoadConfirmed() throws IOException {
        var nginx = new Nginx(SANDBOX);
        AppTask definition = nginx.task(watchdog, "script", ofHours(8))
                .label("leasewatch.change-mode", "script")
                .label("leasewatch.change-script", Nginx.RELOAD_SCRIPT);
        Service web = watchdog.cluster()
                .service("script", definition.register())
                .enableExec()
                .start();
        Task task = web.tasks().get(0);
        X509Certificate first = nginx.client().request();
        task.setExecAgentStatus("PENDING");
        SANDBOX.ssm().exec().faultsIn(task.arn(), ExecFault.NOT_CONNECTED);

        task.container(AppTask.AGENT).restart();

        shop.await(web, "action-held", "heldBy", "starting");
        assertThat(sessions(task, 200) + sessions(task, 400)).isZero();
        task.setExecAgentStatus("RUNNING");
        // More than the three attempts that a failure would be given.
        Wait.until("sessions to be refused", () -> sessions(task, 400) > 3);
        assertThat(nginx.client().request()).isEqualTo(first);
        SANDBOX.ssm().exec().faultsIn(task.arn());

        shop.await(web, "action-verified", "action", "script");
        assertThat(nginx.client().request()).isNotEqualTo(first).isEqualTo(Nginx.rendered(task));
        Wait.until(
                () -> "both loads to be confirmed: " + shop.audit(task),
                ofSeconds(1),
                () -> confirmed(shop.audit(task)));
        assertThat(sessions(task, 200)).isOne();
        assertThat(shop.events(web, "action-failed")).isEmpty();
        assertThat(web.allTasks()).containsExactly(task);
    }

    @Scenario
    void waitsForTheRenderAndThenSendsOneSignal() {
        String path = shop.rotate("slow-render");
        AppTask definition = shop.hooked("slow-render")
                .template("kv2", "/secrets/kv2.env")
                .env(AppTask.AGENT, "KV2_PATH", path)
                .label("leasewatch.secret.kv.file", "/secrets/kv2.env")
                .label("leasewatch.change-mode", "signal");
        Service api = ready(
                watchdog.cluster().service("slow-render", definition.register()).launchType("EC2"));
        Task task = api.tasks().get(0);

        shop.rotate("slow-render");

        shop.await(api, "action-held", "heldBy", "awaiting-render");
        shop.awaitSweep();
        assertThat(printed(task, "reloaded")).isZero();

        task.container(AppTask.AGENT).restart();

        shop.await(api, "finding-closed", "reason", "source-changed");
        assertThat(printed(task, "reloaded")).isOne();
        assertThat(shop.audit(task).at("/secrets/0/evidence").asText()).isEqualTo("delivered");
        assertThat(api.allTasks()).containsExactly(task);
    }

    private static boolean confirmed(JsonNode entry) {
        return entry.path("verdict").asText().equals("fresh")
                && entry.path("secrets").findValuesAsText("evidence").equals(List.of("confirmed", "confirmed"));
    }

    private static int sessions(Task task, int status) {
        return watchdog.stack()
                .calls()
                .to("ecs:ExecuteCommand")
                .where(call -> call.status() == status && call.request().body().contains(task.id()))
                .count();
    }

    private static String putKv1(String name, String pem) {
        return SANDBOX.vault().engines().putKv1("renewal-" + name, Map.of("pem", pem));
    }

    /** The shipped template, with other defaults, since one Agent renders it twice. */
    private static String kv1Template(String path, String file) {
        return Directories.read(Checkout.file("infra/agent/kv1.ctmpl"))
                .replace("kv/app", path)
                .replace("/secrets/kv1.env", file);
    }
}
