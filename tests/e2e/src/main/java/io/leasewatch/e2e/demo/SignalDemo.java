package io.leasewatch.e2e.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** One nginx takes three certificates from inside a locked-down task. Another ignores its signal, and is replaced. */
public final class SignalDemo {
    private static final int RENEWALS = 3;
    private static final Duration LIFE = Duration.ofSeconds(48);
    private static final Duration BETWEEN_REQUESTS = Duration.ofMillis(100);
    private static final String BEHIND_A_SHELL =
            "trap '' HUP; trap exit TERM; nginx -e stderr -c /etc/nginx/nginx.conf & wait";

    private final Sandbox sandbox;
    private final Watchdog watchdog;
    private final PrintStream out;
    private final Instant start = Instant.now();
    private final Set<String> told = new HashSet<>();

    private SignalDemo(Sandbox sandbox, Watchdog watchdog, PrintStream out) {
        this.sandbox = sandbox;
        this.watchdog = watchdog;
        this.out = out;
    }

    /** Tells the story as it happens, and says whether every promise was kept. It takes about a minute. */
    public static boolean run(Sandbox sandbox, PrintStream out) {
        out.printf("""
                Two nginx tasks on Fargate serve Vault certificates that last %d s. Vault Agent writes a new one every %d s
                or so, but nginx reads it only on SIGHUP. Neither task is root, both have a read-only root, and there is no
                ECS Exec or Run Command. leasewatch leaves an order, and the task's reporter sends the signal and looks at
                what nginx then serves. In the second task, a shell in front of nginx swallows the signal.

                nginx, Vault, the Agent and the Lambda jar are real. AWS is a stand-in on this machine.
                Starting Vault and deploying the stack...

                """, LIFE.toSeconds(), LIFE.toSeconds() / 3);
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "signal-demo", Watchdog.ENFORCE)) {
            return new SignalDemo(sandbox, watchdog, out).show();
        }
    }

    private boolean show() {
        // The schedule keeps its real pace, so each signal comes of a wake-up.
        watchdog.start(Duration.ofMinutes(1));
        Wait.until("the first sweep", () -> !watchdog.sweeper().invocations().isEmpty());
        tell("leasewatch", "is watching; starting both tasks");

        var nginx = new Nginx(sandbox);
        Service reloads = service("reloads", nginx.orderedTask(watchdog, "reloads", LIFE));
        Service ignores = service(
                "ignores",
                new Nginx(sandbox)
                        .orderedTask(watchdog, "ignores", LIFE)
                        .app(watchdog.stack().name() + "-ignores:1.0.0", "sh", "-c", BEHIND_A_SHELL));
        var site = new Site(reloads.awaitSteady(), nginx.client(), text -> tell("reloads", text));
        Task deaf = ignores.awaitSteady().allTasks().get(0);

        Instant giveUp = Instant.now().plus(LIFE.multipliedBy(2));
        do {
            tellEvents();
            site.visit();
        } while (!(done(site) && !deaf.isRunning())
                && !broken(site)
                && Instant.now().isBefore(giveUp)
                && Wait.pause(BETWEEN_REQUESTS));
        tellEvents();
        return sumUp(site, reloads, ignores);
    }

    private Service service(String name, AppTask task) {
        return watchdog.cluster().service(name, task.register()).create();
    }

    private static boolean done(Site site) {
        return site.reloads(RENEWALS).size() == RENEWALS && site.outlivedFirstCertificate();
    }

    private static boolean broken(Site site) {
        return site.failures() > 0 || site.restarts() > 0 || site.skippedOne();
    }

    private void tellEvents() {
        for (String type : List.of("action-taken", "action-failed")) {
            for (JsonNode event : watchdog.events(type)) {
                if (told.add(event.path("id").asText())) {
                    String action = event.path("action").asText();
                    tell(
                            event.path("service").asText(),
                            type.equals("action-taken")
                                    ? "leasewatch reports: " + action + " sent"
                                    : "leasewatch reports: " + action + " FAILED, "
                                            + event.path("detail").asText());
                }
            }
        }
    }

    private void tell(String who, String text) {
        out.printf(
                Locale.ROOT,
                "%4d s  %-10s  %s%n",
                Duration.between(start, Instant.now()).toSeconds(),
                who,
                text);
    }

    private boolean sumUp(Site site, Service reloads, Service ignores) {
        // nginx tells the hook nothing, so only the wire can confirm a load after the first.
        String evidence =
                watchdog.awaitVerdict(reloads.allTasks().get(0), "fresh").findValuesAsText("evidence").stream()
                        .distinct()
                        .collect(Collectors.joining(", "));
        boolean caught = watchdog.events("action-failed", ignores).stream()
                .anyMatch(event -> event.path("detail").asText().contains("still serves the old certificate"));
        boolean replaced = !ignores.allTasks().get(0).isRunning();
        out.println();
        row("renewals seen on the wire", site.reloads(RENEWALS).size() + " of " + RENEWALS);
        row(
                "slowest, from file to wire",
                site.reloads(RENEWALS).stream()
                        .max(Duration::compareTo)
                        .map(Site::seconds)
                        .orElse("-"));
        row("the audit's evidence", evidence);
        row("restarts", site.restarts());
        row("failed requests", site.failures() + " of " + site.requests());
        row("the task that ignores SIGHUP", (caught ? "caught" : "NOT CAUGHT") + (replaced ? ", replaced" : ""));
        boolean kept = done(site) && !broken(site) && evidence.equals("confirmed") && caught && replaced;
        out.println();
        out.println(
                kept
                        ? "Passed: one task outlived its first certificate with no restart, and the other was replaced."
                        : "FAILED: one task should serve every renewal with no restart, and the other be replaced.\n"
                                + "The functions logged:\n" + watchdog.stack().logs());
        return kept;
    }

    private void row(String title, Object value) {
        out.printf("%-30s%18s%n", title, value);
    }
}
