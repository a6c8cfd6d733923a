package io.leasewatch.core.judge;

import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.LeaseHabits;
import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.ContainerDefinition.Links;
import io.leasewatch.core.fleet.ContainerKind;
import io.leasewatch.core.fleet.ContainerKind.Role;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Strategy;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.holding.TaskEvidence;
import io.leasewatch.core.policy.Labels;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.SampleLog;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A service of one task with one tag, and the entries that Vault's audit device writes for it. Times are seconds from its creation. */
final class LoggedService {
    static final Instant CREATED = Instant.parse("2026-12-25T12:00:00Z");
    static final String DB = "database/creds/app";
    private static final String ID = "a".repeat(32);

    final List<String> lines = new ArrayList<>(
            List.of("{\"type\":\"response\",\"time\":\"2026-12-25T11:00:00Z\",\"request\":{\"path\":\"sys/health\"}}"));
    final Map<String, String> tags = new HashMap<>(Map.of("leasewatch.change-mode", "restart"));
    final Map<Question, Answer> answers = new HashMap<>();
    Answer role = new Answer.AuthRole(Duration.ofDays(1), Duration.ofDays(30), false);
    LeaseHabits habits = LeaseHabits.NONE;
    boolean arriving = true;
    ReceiptStatus receipt = new ReceiptStatus.Missing("it has no hook");

    private final List<ContainerDefinition> containers = new ArrayList<>();
    private final Set<String> stopped = new HashSet<>();
    private final Map<String, Instant> logins = new HashMap<>();
    private final Map<String, Long> ttls = new HashMap<>();
    private final Map<String, long[]> leases = new HashMap<>();
    private final List<Answer.Kv2.Version> versions = new ArrayList<>();

    static LoggedService withAnAgent() {
        return new LoggedService()
                .running("app", Role.APP, VaultUse.NONE, Links.NONE)
                .running("vault-agent", Role.AGENT, VaultUse.SIDECAR, Links.NONE);
    }

    static LoggedService withAnInitAgent() {
        return withAnAgent().ended("vault-agent");
    }

    static LoggedService withAClient(VaultUse use) {
        return new LoggedService().running("app", Role.APP, use, Links.NONE);
    }

    static Instant at(long seconds) {
        return CREATED.plusSeconds(seconds);
    }

    LoggedService running(String name, Role kind, VaultUse use, Links links) {
        containers.add(new ContainerDefinition(
                name,
                name + ":1",
                kind == Role.APP,
                Map.of(),
                Set.of(),
                Map.of(),
                null,
                new ContainerKind(kind, use),
                links));
        return this;
    }

    LoggedService ended(String name) {
        stopped.add(name);
        return this;
    }

    LoggedService login(String token, long time, long ttl) {
        logins.put(token, at(time));
        ttls.put(token, ttl);
        return entry(
                token, time, "update", "auth/aws/login", "aws", "{}", "\"auth\":{\"token_ttl\":%d}".formatted(ttl));
    }

    LoggedService renewal(String token, long time, long grant) {
        return entry(
                token,
                time,
                "update",
                "auth/token/renew-self",
                "token",
                "{}",
                "\"auth\":{\"token_ttl\":%d}".formatted(grant));
    }

    LoggedService lease(String token, long time, String id, long ttl) {
        leases.put(id, new long[] {time, time, ttl});
        return entry(
                token,
                time,
                "read",
                DB,
                "database",
                "{}",
                "\"data\":{\"password\":\"hmac-sha256:%s\"},\"secret\":{\"lease_id\":\"%s/%s\"}".formatted(id, DB, id));
    }

    LoggedService leaseRenewed(String id, long time) {
        leases.get(id)[1] = time;
        return this;
    }

    LoggedService certificate(String token, long time, String name, long end) {
        return entry(
                token,
                time,
                "update",
                "pki/issue/web",
                "pki",
                "{\"common_name\":\"hmac-sha256:%s\"}".formatted(name),
                "\"data\":{\"certificate\":\"hmac-sha256:%s%d\",\"serial_number\":\"hmac-sha256:%d\",\"expiration\":%d}"
                        .formatted(name, time, time, at(end).getEpochSecond()));
    }

    /** Adds a version whose entry has not arrived. */
    LoggedService written(long time) {
        versions.add(new Answer.Kv2.Version(versions.size() + 1, at(time), at(time), null, false));
        return this;
    }

    LoggedService written(long time, String data) {
        written(time)
                .entry(
                        "",
                        time,
                        "update",
                        "secret/data/app",
                        "kv",
                        "{\"data\":{\"password\":\"hmac-sha256:%s\"}}".formatted(data),
                        "\"data\":{\"version\":%d}".formatted(versions.size()));
        return this;
    }

    LoggedService read(String token, long time, String data) {
        return entry(
                token,
                time,
                "read",
                "secret/data/app",
                "kv",
                "{}",
                "\"data\":{\"data\":{\"password\":\"hmac-sha256:%s\"},\"metadata\":{\"version\":%d}}"
                        .formatted(data, versions.size()));
    }

    LoggedService missed(String token, long time, String path) {
        return answeredWithNothing(token, time, "read", path);
    }

    /** Vault writes no response for a 404 or a 204 of a KV mount. */
    LoggedService answeredWithNothing(String token, long time, String operation, String path) {
        entry(token, time, operation, path, "kv", "{}", "");
        lines.add(lines.remove(lines.size() - 1).replace("\"response\":{,\"mount_type\":\"kv\"},", ""));
        return this;
    }

    /** A caller with no token is a person. */
    LoggedService entry(
            String token, long time, String operation, String path, String engine, String request, String response) {
        String auth = token.isEmpty()
                ? "\"display_name\":\"root\""
                : """
"client_token":"hmac-sha256:%s","display_name":"aws-app/%s","metadata":{"account_id":"%s","role_id":"r1"},\
"token_issue_time":"%s","token_ttl":%d,"token_type":"service\"""".formatted(token, ID, SampleLog.ACCOUNT, logins.get(token), ttls.get(token));
        lines.add("""
{"auth":{%s},"request":{"data":%s,"mount_point":"%s/","mount_type":"%s","namespace":{"id":"root"},"operation":"%s",\
"path":"%s"},"response":{%s,"mount_type":"%s"},"time":"%s","type":"response"}""".formatted(
                        auth,
                        request,
                        path.substring(0, path.indexOf('/', path.startsWith("auth/") ? 5 : 0)),
                        engine,
                        operation,
                        path,
                        response,
                        engine,
                        at(time)));
        return this;
    }

    JudgedTask judgedAt(long time) {
        return serviceAt(time).tasks().get(0);
    }

    JudgedService serviceAt(long time) {
        var definition = new TaskDefinition("api:1", SampleLog.role("app"), false, containers, Set.of());
        Task bare = SampleLog.task(ID, CREATED, at(10));
        var task = new Task(
                bare.arn(),
                bare.service(),
                bare.definitionArn(),
                bare.status(),
                bare.health(),
                CREATED,
                at(10),
                null,
                null,
                false,
                containers.stream()
                        .map(each -> new Task.Container(
                                each.name(),
                                null,
                                stopped.contains(each.name()),
                                false,
                                null,
                                stopped.contains(each.name()) ? 0 : null))
                        .toList(),
                Task.Addresses.NONE,
                null,
                Map.of());
        VaultLog.Excerpt read = SampleLog.reduce(lines).whole();
        var log = new VaultLog.Excerpt(read.begins(), at(time), arriving, read.tasks(), read.secrets(), Set.of());
        ObservedTask observed = ObservedTask.of(
                new TaskEvidence(
                                task,
                                definition,
                                Labels.parse(definition, tags, List.of(), true),
                                receipt,
                                List.of(),
                                null)
                        .withLog(LoggedTask.of(task, definition.roleArn(), log)),
                null);
        Map<Question, Answer> all = new HashMap<>();
        observed.held().stream()
                .flatMap(held -> held.credentials().stream())
                .flatMap(HeldCredential::questions)
                .forEach(question -> all.put(question, answer(question, at(time))));
        all.putAll(answers);
        var service = new ObservedService(
                task.service(),
                new Service(
                        true,
                        true,
                        false,
                        new Service.Counts(1, 1, 100, 200),
                        false,
                        Duration.ZERO,
                        tags,
                        List.of(),
                        Strategy.ROLLING,
                        List.of()),
                List.of(observed),
                true,
                ServiceDetails.UNREAD);
        return Judge.judge(
                service,
                JudgingInputs.of(service, Answers.of(all, Map.of()), habits, Duration.ZERO, List.of(), at(time)),
                false);
    }

    private Answer answer(Question question, Instant now) {
        if (question instanceof Question.OfAuthRole) {
            return role;
        }
        if (question instanceof Question.OfLease of) {
            return leases.entrySet().stream()
                    .filter(lease -> of.lease().equals(new LeaseId(DB + "/" + lease.getKey())))
                    .map(Map.Entry::getValue)
                    .map(times ->
                            Answer.Term.of(now, at(times[0]), at(times[1]), at(times[1] + times[2]), true, null, null))
                    .findFirst()
                    .orElseThrow();
        }
        String path = ((Question.AtPath) question).path();
        return path.startsWith("secret/")
                ? new Answer.Kv2("secret/app", versions.size(), versions, null)
                : new Answer.Role(path.startsWith("pki/"), null, null, false, false, null, null);
    }
}
