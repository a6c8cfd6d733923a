package io.leasewatch.core.alert;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RestartChoice;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.route.Routes;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A credential of a service that will fail, or has, and that leasewatch won't replace.
 *
 * @param problem says what ends, without the time
 */
public record Forecast(JudgedTask task, String secret, String source, String problem, Instant failsAt, Fix fix) {
    public static final Duration HORIZON = Duration.ofDays(14);

    private record End(JudgedTask task, JudgedSecret secret, CredentialCheck check, Instant at) {}

    /** Returns the first such failure of each of the service's secrets, soonest first. */
    public static List<Forecast> of(ServicePlan plan) {
        JudgedService judged = plan.reviewed().judged();
        Instant now = plan.input().now();
        Map<String, End> first = new TreeMap<>();
        for (JudgedTask task : judged.observed().gone() ? List.<JudgedTask>of() : judged.tasks()) {
            for (JudgedSecret secret : task.secrets()) {
                for (CredentialCheck check : secret.checks()) {
                    Instant at = end(secret, check);
                    if (at != null && Times.reached(at, now.plus(HORIZON))) {
                        first.merge(
                                secret.policy().name(),
                                new End(task, secret, check, at),
                                (one, other) -> other.at().isBefore(one.at()) ? other : one);
                    }
                }
            }
        }
        if (first.isEmpty()) {
            return List.of();
        }
        Set<String> selfReloading = selfReloading(plan.reviewed().state(), judged, now);
        return first.values().stream()
                .filter(end -> !selfReloading.contains(end.secret().policy().name()))
                .sorted(Comparator.comparing(End::at))
                .flatMap(end -> whyNotFixed(plan, end)
                        .map(fix -> new Forecast(
                                end.task(),
                                end.secret().policy().name(),
                                end.check().source(),
                                problem(end, now),
                                end.at(),
                                fix))
                        .stream())
                .toList();
    }

    /** A lease that the Agent has replaced is no longer renewed, so it ends before its ceiling. */
    private static @Nullable Instant end(JudgedSecret secret, CredentialCheck check) {
        Instant deadline =
                Times.earliest(check.findings(), finding -> finding.due().deadline());
        Expiry expiry = check.expiry();
        if (deadline != null || expiry == null) {
            return deadline;
        }
        boolean leftBehind = secret.findings().stream()
                .anyMatch(finding -> finding.due().reissued()
                        && expiry.at().equals(finding.due().deadline()));
        return leftBehind ? expiry.at() : expiry.ceiling();
    }

    private static String problem(End end, Instant now) {
        String what = switch (end.check().kind()) {
            case LEASE -> "the lease";
            case CERTIFICATE -> "the certificate";
            default -> "the credential";
        };
        return what + " from " + end.check().source()
                + (Times.reached(end.at(), now) ? " no longer works" : " will end");
    }

    /** The secrets that a task has loaded anew with no command from us, by this look or an earlier one. A dead one disproves that. */
    static Set<String> selfReloading(ServiceState state, JudgedService judged, Instant now) {
        Set<String> names = new TreeSet<>(state.notices().selfReloading());
        for (JudgedTask task : judged.tasks()) {
            task.secrets().stream()
                    .filter(secret -> secret.holding().evidence() == Evidence.CONFIRMED
                            && secret.holding().rewrittenAt(secret.holding().loaded()) != null
                            && task.observed().deliveries().isEmpty())
                    .forEach(secret -> names.add(secret.policy().name()));
        }
        if (!names.isEmpty()) {
            judged.findings()
                    .filter(finding -> Times.reached(finding.due().deadline(), now))
                    .forEach(finding -> names.remove(finding.secret()));
        }
        return names;
    }

    private static Optional<Fix> whyNotFixed(ServicePlan plan, End end) {
        JudgedTask task = end.task();
        Options options = end.secret().policy().options();
        if (!task.observed().policy().optedIn()) {
            return Optional.of(optIn(plan, task));
        }
        if (options.mode() == Options.Mode.NOOP) {
            return Optional.of(Fixes.ofNoop(plan, task));
        }
        // A reload that has no route becomes a restart, unless its labels forbid that.
        boolean reloads = options.command() != null
                && (options.onFailure() != Options.OnFailure.RESTART
                        || Routes.lacking(
                                        task.observed(),
                                        end.secret().policy(),
                                        plan.input().orders().settings())
                                .isEmpty());
        Action action = reloads
                ? Action.SIGNAL
                : RestartChoice.of(
                                task,
                                List.of(options),
                                plan.reviewed().judged(),
                                plan.reviewed().facts())
                        .method()
                        .action();
        var remedy = new Remedy(task, action, List.of(end.secret()), List.of());
        return SafetyRules.lasting().stream()
                // A sweep asks ECR only about what it would restart, and what nobody has asked about may be fine.
                .filter(rule -> rule.holdsForGood(remedy, plan.input())
                        && rule.needs(remedy, plan.input()).stream()
                                .allMatch(fact ->
                                        plan.reviewed().facts().get(fact).isPresent()))
                .flatMap(rule -> rule.check(remedy, plan.input()).stream())
                .filter(hold -> hold.until() == null || hold.until().isAfter(end.at()))
                .findFirst()
                .map(hold -> Fixes.of(plan, task, hold));
    }

    private static Fix optIn(ServicePlan plan, JudgedTask task) {
        ServiceId id = plan.reviewed().id();
        String key = Key.CHANGE_MODE.label("");
        String arn = task.task().arn();
        int resource = arn.indexOf(":task/");
        String command = id.standalone() || resource < 0
                ? null
                : "aws ecs tag-resource --resource-arn " + Words.forShell(arn.substring(0, resource) + ":service/" + id)
                        + " --tags key=" + key + ",value=restart";
        String advice = id.standalone()
                ? "start the task again before then"
                : "tag the service " + key + "=restart, so that leasewatch restarts it"
                        + (plan.input().orders().settings().enforcing()
                                ? ""
                                : " once the stack is in enforce mode; until then, restart it yourself");
        return new Fix("it has not opted in", advice, command, "not-opted-in");
    }
}
