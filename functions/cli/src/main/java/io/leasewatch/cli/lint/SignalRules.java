package io.leasewatch.cli.lint;

import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.Remark;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.cli.task.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Whether a signal would reach the app, and leave it running. */
final class SignalRules {
    private static final Pattern JVM = Pattern.compile("(^|[\\s/])(java|catalina\\.sh)(\\s|$)");
    private static final Pattern INTERPRETER = Pattern.compile("(^|[\\s/])(node|python[\\d.]*)(\\s|$)");

    private SignalRules() {}

    static List<Remark> check(TaskDocument task, Container app, String signal) {
        List<String> command = Wrapper.of(app).map(Wrapper::rest).orElseGet(() -> Wrapper.commandLine(app));
        String line = String.join(" ", command);
        // Linux drops a signal that process 1 has no handler for. Any other process dies of it.
        boolean first = !task.sharesPids()
                && !app.json().at("/linuxParameters/initProcessEnabled").asBoolean();
        List<Remark> remarks = new ArrayList<>();
        if (signal.matches("SIG(TERM|INT)")) {
            remarks.add(endsIt(signal, "most programs", app));
        } else if (signal.equals("SIGHUP") && JVM.matcher(line).find()) {
            remarks.add(endsIt(signal, "a JVM", app));
        } else if (signal.equals("SIGHUP")
                && !first
                && INTERPRETER.matcher(line).find()) {
            remarks.add(endsIt(signal, "Node and Python when they are not process 1", app));
        }
        if (staysInAShell(command)) {
            remarks.add(Remark.warning(
                    "%s runs under sh -c, so a signal may reach only the shell; start the app with exec", app.name()));
        }
        return remarks;
    }

    private static Remark endsIt(String signal, String what, Container app) {
        return Remark.warning(
                "%s ends %s; unless %s handles it, use change-mode http, script or restart", signal, what, app.name());
    }

    private static boolean staysInAShell(List<String> command) {
        return Container.startsInAShell(command)
                && command.size() > 2
                && command.get(1).matches("-\\w*c")
                && !command.get(2).contains("exec ");
    }
}
