package io.leasewatch.core.world;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.reload.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A task with its Agent, its reporter and its app. */
public final class EcsTask {
    private static final Duration PROVISIONING = ofSeconds(10);

    public final EcsService service;
    public final String id;
    public final String arn;
    public final Instant createdAt;
    public final String digest;
    public final List<SecretFile> files = new ArrayList<>();
    /** When it crashed or turned unhealthy, other than from a dead credential. */
    public final List<Instant> failures = new ArrayList<>();

    /** Whether the app has protected it. */
    public boolean scaleInProtected;

    /** When the watchdog's protection ends. */
    public Instant protectedUntil = Instant.MIN;

    public boolean takesCommands = true;
    public boolean stoppedByWatchdog;
    public boolean scaledIn;
    public int reloads;

    /** Whether a signal or script has reached it and exited 0, whatever the app then did. */
    public boolean tookACommand;

    /** Its receipts so far. */
    public long sequence;

    public final String deployment;

    final int zone;
    private final String name;
    private final VaultClient client;
    private final World world;
    private final Timeline time;
    private final Duration skew;
    private Instant startedAt;
    private Instant readyAt;
    private Instant sickAt;
    private Instant recoveredAt = Instant.MIN;

    private Instant stoppedAt;
    private boolean containerStopped;
    private boolean ownFault;
    private boolean ignoredOne;

    EcsTask(World world, EcsService service, String name, String deployment) {
        this.world = world;
        this.time = world.time;
        this.service = service;
        this.name = name;
        // Vault's log knows a task only by an id and an account of the real form.
        boolean logged = world.log.subscribed();
        this.id = logged
                ? "%016d%016d".formatted(List.copyOf(world.ecs.all()).indexOf(service), service.history.size() + 1)
                : name;
        this.arn = (logged ? "arn:aws:ecs:us-east-1:" + AuditLines.ACCOUNT + ":task/" : "task/") + id;
        this.client = new VaultClient(world, this);
        this.deployment = deployment;
        this.zone = service.emptiestZone();
        this.digest = world.ecs.registry.resolve(service, deployment);
        this.createdAt = time.now();
        this.skew = world.skew.get();
        time.after(PROVISIONING, this::start);
    }

    private void start() {
        Spec spec = service.spec;
        if (stopped()) {
            return;
        }
        if (spec.secrets.stream().anyMatch(secret -> world.vault.unreadableSince(secret) != null)) {
            crash("can't fetch its secrets");
            return;
        }
        if (!world.ecs.registry.has(digest)) {
            crash("can't pull its image");
            ownFault = false;
            return;
        }
        startedAt = time.now();
        for (Secret secret : spec.secrets) {
            var file = new SecretFile(secret, client.read(secret), ownTime());
            files.add(file);
            replaceNearItsEnd(file);
        }
        heartbeat();
        if (!crashesOnBadValue()) {
            time.after(spec.boot, () -> {
                readyAt = time.now();
                ail();
                service.schedule();
            });
        }
    }

    public boolean isProtected() {
        return scaleInProtected || !time.reached(protectedUntil);
    }

    /** Absent until it has started. */
    public Instant startedAt() {
        return startedAt;
    }

    public boolean stopped() {
        return stoppedAt != null;
    }

    public boolean running() {
        return startedAt != null && !stopped();
    }

    /** ECS counts a task as running until it has drained. */
    public boolean counted() {
        return startedAt != null && !(stopped() && time.reached(stoppedAt.plus(service.spec.draining)));
    }

    public boolean serving() {
        return servedSince(time.now());
    }

    /** Whether it is serving, and has not just recovered from an illness that it had then. */
    public boolean wellSince(Instant then) {
        return serving() && recoveredAt.isBefore(then);
    }

    /** Whether it has been up at any time from then until now. */
    public boolean servedSince(Instant then) {
        Instant sick = sickSince();
        return readyAt != null
                && (stoppedAt == null || stoppedAt.isAfter(then))
                && (sick == null || sick.isAfter(then));
    }

    public boolean startingAt(Instant then) {
        return createdAt.isBefore(then) && !readyBy(then) && (stoppedAt == null || stoppedAt.isAfter(then));
    }

    public boolean readyBy(Instant then) {
        return readyAt != null && !readyAt.isAfter(then);
    }

    /** A health check fails once a credential is dead. */
    private Instant sickSince() {
        Instant since = sickAt;
        for (SecretFile file : files) {
            if (service.spec.healthCheck && file.loaded.dead(time.now())) {
                Instant end = file.loaded.end(time.now());
                since = since == null || end.isBefore(since) ? end : since;
            }
        }
        return since;
    }

    /** Whether all that the app holds is alive, and as good as the newest version there is. */
    public boolean current() {
        return files.stream()
                .allMatch(file -> file.secret.minted()
                        ? !file.loaded.dead(time.now())
                        : file.loaded.sameContent(world.vault.current(file.secret)));
    }

    /** Begins whatever illness its service has had all along. */
    public void ail() {
        if (service.spec.chronicallySick) {
            sicken();
        }
        if (service.spec.crashesAfter != null) {
            time.after(service.spec.crashesAfter, () -> crash("has its usual crash"));
        }
    }

    public void sicken() {
        time.note(this, "fails its health check");
        if (sickAt == null) {
            failures.add(time.now());
        }
        sickAt = sickAt == null ? time.now() : sickAt;
    }

    public void recover() {
        time.note(this, "passes its health check again");
        sickAt = null;
        recoveredAt = time.now();
        service.schedule();
    }

    public void loseHost() {
        replace("its host fails");
    }

    /** As when Fargate retires it for maintenance, or a person stops it. */
    public void replace(String why) {
        if (!stopped()) {
            stop(why);
            time.after(ofSeconds(20), service::schedule);
        }
    }

    public void crash(String why) {
        if (!stopped()) {
            ownFault = true;
            failures.add(time.now());
            stop(why);
            service.crashed(this);
        }
    }

    void stop(String why) {
        if (!stopped()) {
            world.beforeStop.accept(this);
            time.note(this, "stops: " + why);
            stoppedAt = time.now();
        }
    }

    public void revoke() {
        time.note(this, "has its credentials revoked");
        files.forEach(file -> revoke(file.secret));
    }

    public void revoke(Secret secret) {
        files.stream()
                .filter(file -> file.secret.equals(secret) && secret.minted() && !file.loaded.dead(time.now()))
                .forEach(file -> {
                    file.loaded.revokedAt = time.now();
                    world.log.revocation(file.loaded);
                });
    }

    /** The new Agent reads everything again, and so takes new leases and renews the old ones no more. */
    public void restartAgent() {
        if (service.spec.agent == Spec.Agent.RUNS_ONCE || (service.spec.agent == null && world.log.subscribed())) {
            return;
        }
        time.note(this, "has its Agent restarted");
        client.forgetToken();
        files.forEach(this::render);
    }

    public void render(SecretFile file) {
        if (!running() || service.spec.agent == Spec.Agent.RUNS_ONCE || file.secret.kind() == Secret.Kind.INJECTED) {
            return;
        }
        if (world.vault.unreadableSince(file.secret) != null) {
            time.after(ofSeconds(30), () -> render(file));
            return;
        }
        Value value = client.read(file.secret);
        if (!value.equals(file.rendered)) {
            if (file.secret.minted()) {
                file.rendered.abandonedAt = time.now();
            }
            file.render(value, ownTime());
            time.note(this, "renders " + file.secret + " " + value.number);
            replaceNearItsEnd(file);
            report();
        }
    }

    private void replaceNearItsEnd(SecretFile file) {
        Value value = file.rendered;
        boolean lease = file.secret.kind() == Secret.Kind.LEASE;
        if (lease || (file.secret.minted() && service.spec.agent != null)) {
            Duration early = lease ? world.vault.leaseTtl.dividedBy(4) : world.vault.certificateLife.dividedBy(10);
            time.after(Duration.between(time.now(), value.ceiling).minus(early), () -> {
                if (file.rendered.equals(value)) {
                    render(file);
                }
            });
        }
    }

    /** Runs a signal or script. */
    Outcome command() {
        if (!running() || containerStopped) {
            return Outcome.neverStarted("the container is not running");
        }
        switch (service.spec.reaction) {
            case FAILS -> {
                return Outcome.exited(3, "password hunter2 refused");
            }
            case HANGS -> {
                return Outcome.timedOut("");
            }
            case DIES -> time.after(ofSeconds(2), () -> crash("has no handler for the signal"));
            case STOPS_ITS_CONTAINER -> containerStopped = true;
            case IGNORES -> time.note(this, "ignores the command");
            case IGNORES_ONCE -> {
                if (ignoredOne) {
                    reload();
                } else {
                    ignoredOne = true;
                    time.note(this, "ignores the command");
                }
            }
            case KEEPS_THE_OLD -> confirm();
            case RELOADS -> reload();
            case SICKENS -> {
                reload();
                time.after(ofSeconds(20), this::sicken);
            }
        }
        tookACommand = true;
        return Outcome.exited(0, "");
    }

    /** Without receipts there is no file: the app reads Vault itself, and tries until it can. */
    public void reload() {
        if (!service.spec.receipts
                && files.stream().anyMatch(file -> world.vault.unreadableSince(file.secret) != null)) {
            time.after(ofSeconds(10), this::reload);
            return;
        }
        reloads++;
        time.note(this, "reloads");
        for (SecretFile file : files) {
            if (!service.spec.receipts && !service.spec.agentContainer) {
                render(file);
            }
            file.loaded = file.rendered;
        }
        if (service.spec.confirms) {
            confirm();
        }
        crashesOnBadValue();
        service.schedule();
    }

    private void confirm() {
        files.forEach(file -> file.note(ownTime()));
        report();
    }

    private boolean crashesOnBadValue() {
        boolean bad = files.stream().anyMatch(file -> file.loaded.bad);
        if (bad) {
            time.after(ofSeconds(2), () -> crash("read a bad secret"));
        }
        return bad;
    }

    private void heartbeat() {
        if (running()) {
            report();
            time.after(ofHours(1), this::heartbeat);
        }
    }

    void report() {
        if (service.spec.receipts) {
            world.watchdog.post(
                    id,
                    "{\"v\":1,\"seq\":" + ++sequence + ",\"heartbeat\":3600,\"cluster\":\""
                            + service.spec.id.cluster() + "\",\"files\":["
                            + files.stream()
                                    .map(file -> file.json(
                                            service.spec.envFiles,
                                            value -> world.vault.sourceLines(service.spec, file.secret, value)))
                                    .collect(Collectors.joining(","))
                            + "]" + world.orders.json(this) + "}");
        }
    }

    private Instant ownTime() {
        return time.now().plus(skew);
    }

    Task describe() {
        Spec spec = service.spec;
        Task.Health health = Task.Health.UNKNOWN;
        if (spec.healthCheck && readyAt != null) {
            health = sickSince() == null ? Task.Health.HEALTHY : Task.Health.UNHEALTHY;
        }
        return new Task(
                arn,
                spec.id,
                service.definition.arn(),
                stopped() ? Task.Status.STOPPING : running() ? Task.Status.RUNNING : Task.Status.STARTING,
                health,
                createdAt,
                startedAt,
                null,
                spec.onEc2 ? "host" : null,
                spec.exec,
                containers(),
                spec.balancer == null ? Task.Addresses.NONE : Balancer.addresses(this),
                stopped() ? new Task.Ending(counted(), ownFault || world.ecs.blamesEveryStop, stoppedAt) : null,
                spec.id.standalone() ? Map.copyOf(service.tags) : Map.of());
    }

    private List<Task.Container> containers() {
        Spec spec = service.spec;
        var app = new Task.Container(
                "app",
                running() ? id : null,
                containerStopped,
                takesCommands,
                spec.reportsDigests ? world.ecs.registry.reported(digest) : null,
                null);
        return spec.agentContainer && spec.agent == Spec.Agent.RUNS_ONCE
                ? List.of(app, new Task.Container("vault-agent", null, startedAt != null, false, null, null))
                : List.of(app);
    }

    @Override
    public String toString() {
        return name;
    }
}
