package io.leasewatch.cli.sweep;

import io.leasewatch.cli.report.Format;
import io.leasewatch.cli.report.Selection;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Style;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** What a sweep saw, and then what it did or would do. */
record Results(Screen screen) {
    /** Returns whether everything was read. */
    boolean planned(Report report) {
        Report swept = Selection.optedIn(report);
        Format.TABLE.write(swept, screen);
        Map<String, List<String>> byRemedy = new LinkedHashMap<>();
        for (TaskReport task : swept.tasks()) {
            if (task.plan().heldBy() == null && !task.plan().action().equals("none")) {
                String remedy = Text.service(task.cluster(), task.service()) + ": would "
                        + verb(task.plan().action());
                byRemedy.computeIfAbsent(remedy, key -> new ArrayList<>()).add(Text.shortId(task.taskArn()));
            }
        }
        screen.blank();
        byRemedy.forEach((remedy, ids) -> screen.line(remedy + " " + Text.some(ids, 4)));
        screen.line("Dry run: nothing was done" + (byRemedy.isEmpty() ? ", and nothing would be." : "."));
        return report.gaps().isEmpty();
    }

    private static String verb(String action) {
        return switch (action) {
            case "redeploy" -> "redeploy, to replace";
            case "surge" -> "add new tasks, and then retire";
            case "script" -> "run the script in";
            case "http" -> "post the reload to";
            default -> action;
        };
    }

    /** Returns whether everything was read, and every call went through. */
    boolean done(Report report, SweepResult swept) {
        Format.TABLE.write(Selection.optedIn(report), screen);
        screen.blank();
        swept.acted()
                .forEach((service, claim) -> claim.calls()
                        .forEach(call -> screen.line(
                                Style.BOLD.of(service.toString()),
                                Style.PLAIN.of(": " + Words.of(claim.action())
                                        + (call.taskArn() == null ? "" : " of task " + Text.shortId(call.taskArn()))
                                        + ": "),
                                (wentThrough(call) ? Style.GOOD : Style.BAD).of(outcome(claim, call)))));
        swept.errors().forEach(error -> screen.line(Style.BAD.of("Left undone"), Style.PLAIN.of(": " + error)));
        List<ServiceId> surging = surging(swept);
        surging.forEach(
                service -> screen.line(
                        Style.BOLD.of(service.toString()),
                        Style.PLAIN.of(
                                ": a surge is under way, and only later sweeps set its desired count back. Unless the stack is in enforce mode, run this again each minute until this line is gone.")));
        screen.line(
                swept.acted().isEmpty()
                        ? (surging.isEmpty() ? "No action was taken." : "No new action was taken.")
                        : "Acted on " + Text.count(swept.acted().size(), "service") + ". A later sweep verifies it.");
        return report.gaps().isEmpty()
                && swept.errors().isEmpty()
                && swept.acted().values().stream()
                        .flatMap(claim -> claim.calls().stream())
                        .allMatch(Results::wentThrough);
    }

    private static List<ServiceId> surging(SweepResult swept) {
        Map<ServiceId, Claim> claims = new TreeMap<>(swept.acted());
        for (ServicePlan plan : Objects.requireNonNull(swept.check()).plans()) {
            Optional.ofNullable(plan.reviewed().state().claim())
                    .ifPresent(claim -> claims.putIfAbsent(plan.reviewed().id(), claim));
        }
        claims.values().removeIf(claim -> claim.surge() == null);
        return List.copyOf(claims.keySet());
    }

    private static boolean wentThrough(Call call) {
        return call.is(Outcome.Status.DELIVERED) || call.is(Outcome.Status.PENDING);
    }

    private static String outcome(Claim claim, Call call) {
        Outcome outcome = call.outcome();
        if (outcome == null) {
            return "no outcome was recorded";
        }
        return claim.action().replacesTasks() && wentThrough(call) ? "accepted by ECS" : outcome.detail();
    }
}
