package io.leasewatch.e2e.demo;

import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** One nginx service, seen from outside: which certificates its file has held, and which it has served. */
final class Site {
    private final Service service;
    private final Task task;
    private final TlsClient client;
    private final Consumer<String> tell;
    private final List<X509Certificate> rendered = new ArrayList<>();
    private final Map<X509Certificate, Instant> renderedAt = new LinkedHashMap<>();
    private final Map<X509Certificate, Duration> servedAfter = new LinkedHashMap<>();
    private int requests;
    private int failures;

    Site(Service service, TlsClient client, Consumer<String> tell) {
        this.service = service;
        this.task = service.allTasks().get(0);
        this.client = client;
        this.tell = tell;
    }

    String name() {
        return service.name();
    }

    /** Looks at the file, and makes one request. */
    void visit() {
        if (task.isRunning()) {
            noteRender(Nginx.rendered(task));
        }
        requests++;
        try {
            noteServed(client.request());
        } catch (IOException e) {
            if (failures++ == 0) {
                tell.accept("A REQUEST FAILED: " + e.getMessage());
            }
        }
    }

    int requests() {
        return requests;
    }

    int failures() {
        return failures;
    }

    /** New tasks, and new starts of nginx within the first. */
    int restarts() {
        return service.allTasks().size() - 1 + task.container(AppTask.APP).restarts();
    }

    /** For each of the first renewals that reached the wire, how long that took from the render. */
    List<Duration> reloads(int renewals) {
        return rendered.stream()
                .skip(1)
                .limit(renewals)
                .filter(servedAfter::containsKey)
                .map(servedAfter::get)
                .toList();
    }

    /** Whether a renewal can no longer be served, since a later one is. */
    boolean skippedOne() {
        return rendered.stream().skip(1).dropWhile(servedAfter::containsKey).anyMatch(servedAfter::containsKey);
    }

    /** Without a reload, requests would by now be failing. */
    boolean outlivedFirstCertificate() {
        return !rendered.isEmpty()
                && Instant.now()
                        .isAfter(rendered.get(0).getNotAfter().toInstant().plusSeconds(1));
    }

    static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
    }

    private void noteRender(X509Certificate certificate) {
        if (renderedAt.putIfAbsent(certificate, Instant.now()) == null) {
            rendered.add(certificate);
            if (rendered.size() > 1) {
                tell.accept("renewal %d: Vault Agent wrote serial %s; nginx does not know"
                        .formatted(rendered.size() - 1, TlsClient.serial(certificate)));
            }
        }
    }

    private void noteServed(X509Certificate certificate) {
        Instant at = renderedAt.get(certificate);
        if (at != null && !servedAfter.containsKey(certificate)) {
            Duration took = Duration.between(at, Instant.now());
            servedAfter.put(certificate, took);
            tell.accept("nginx serves serial " + TlsClient.serial(certificate)
                    + (rendered.indexOf(certificate) == 0 ? "" : ", " + seconds(took) + " after it was written"));
        }
    }
}
