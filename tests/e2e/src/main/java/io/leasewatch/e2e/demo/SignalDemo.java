package io.leasewatch.e2e.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.ServiceSpec;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** nginx passes through three certificate renewals on each route, with no restart and no failed request. */
public final class SignalDemo {
    private static final int RENEWALS = 3;
    private static final Duration LIFE = Duration.ofSeconds(48);
    private static final Duration BETWEEN_REQUESTS = Duration.ofMillis(100);
    private static final String EC2 = "on-ec2";
    private static final String FARGATE = "on-fargate";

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
                Two nginx tasks serve Vault certificates that last %d s. Vault Agent writes a new one every %d s or so,
                but nginx reads its certificate only when told to. With leasewatch.change-mode=signal, leasewatch sends
                it SIGHUP: by SSM Run Command on EC2, and by ECS Exec on Fargate. A client checks every handshake.

                nginx, Vault, the Agent and the Lambda jar are real. AWS is a stand-in on this machine.
                Starting Vault and deploying the stack...

                """, LIFE.toSeconds(), LIFE.toSeconds() / 3);
        var parameters = Map.of("Mode", "enforce", "EnableRunCommand", "true", "EnableExec", "true");
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "signal-demo", parameters)) {
            return new SignalDemo(sandbox, watchdog, out).show();
        }
    }

    private boolean show() {
        // The schedule keeps its real pace, so each signal comes of a wake-up.
        watchdog.start(Duration.ofMinutes(1));
        Wait.until("the first sweep", () -> !watchdog.sweeper().invocations().isEmpty());
        tell("leasewatch", "is watching; starting both tasks");
        var onEc2 = new Nginx(sandbox);
        var onFargate = new Nginx(sandbox);
        Service ec2 = service(EC2, onEc2).launchType("EC2").create();
        Service fargate = service(FARGATE, onFargate).enableExec().create();
        List<Site> sites = List.of(site(ec2, onEc2), site(fargate, onFargate));

        Instant giveUp = Instant.now().plus(LIFE.multipliedBy(2));
        do {
            tellEvents();
            sites.forEach(Site::visit);
        } while (!sites.stream().allMatch(this::done)
                && sites.stream().noneMatch(SignalDemo::broken)
                && Instant.now().isBefore(giveUp)
                && Wait.pause(BETWEEN_REQUESTS));
        tellEvents();
        return sumUp(sites);
    }

    private ServiceSpec service(String name, Nginx nginx) {
        return watchdog.cluster()
                .service(
                        name,
                        nginx.task(watchdog, name, LIFE)
                                .label("leasewatch.change-mode", "signal")
                                .register());
    }

    private Site site(Service service, Nginx nginx) {
        return new Site(service.awaitSteady(), nginx.client(), text -> tell(service.name(), text));
    }

    private boolean done(Site site) {
        return site.reloads(RENEWALS).size() == RENEWALS && site.outlivedFirstCertificate() && sent(site) >= RENEWALS;
    }

    private static boolean broken(Site site) {
        return site.failures() > 0 || site.restarts() > 0 || site.skippedOne();
    }

    /** The calls to AWS that carried a signal by this site's own route. */
    private int sent(Site site) {
        return watchdog.stack()
                .calls()
                .to(site.name().equals(EC2) ? "ssm:SendCommand" : "ecs:ExecuteCommand")
                .count();
    }

    private void tellEvents() {
        for (String type : List.of("action-taken", "action-failed")) {
            for (JsonNode event : watchdog.events(type)) {
                if (told.add(event.path("id").asText())) {
                    String action = event.path("action").asText();
                    tell(
                            event.path("service").asText(),
                            type.equals("action-taken")
                                    ? "leasewatch reports: " + action + " delivered"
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

    private boolean sumUp(List<Site> sites) {
        out.println();
        row(sites, "", site -> site.name().equals(EC2) ? "Run Command" : "ECS Exec");
        row(sites, "renewals seen on the wire", site -> site.reloads(RENEWALS).size() + " of " + RENEWALS);
        row(
                sites,
                "slowest, from file to wire",
                site -> site.reloads(RENEWALS).stream()
                        .max(Duration::compareTo)
                        .map(Site::seconds)
                        .orElse("-"));
        row(sites, "signals sent", this::sent);
        row(sites, "restarts", Site::restarts);
        row(sites, "failed requests", site -> site.failures() + " of " + site.requests());
        boolean kept = sites.stream().allMatch(site -> done(site) && !broken(site));
        out.println();
        out.println(
                kept
                        ? "Passed: both tasks outlived their first certificate, with no restart and no failed request."
                        : "FAILED: each route should serve every renewal, with no restart and no failed request.\n"
                                + "The functions logged:\n" + watchdog.stack().logs());
        return kept;
    }

    private void row(List<Site> sites, String title, Function<Site, Object> value) {
        out.printf("%-28s", title);
        sites.forEach(site -> out.printf("%14s", value.apply(site)));
        out.println();
    }
}
