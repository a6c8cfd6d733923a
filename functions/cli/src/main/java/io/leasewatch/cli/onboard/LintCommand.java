package io.leasewatch.cli.onboard;

import io.leasewatch.core.Mistake;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Checks task definitions, for CI. A file that can't be read is an error like any other, so the rest are still checked. */
@Command(
        name = "lint",
        mixinStandardHelpOptions = true,
        description =
                "Check the leasewatch labels and wiring of task definitions. Works offline, and exits 1 on an error.",
        footerHeading = "%nExample:%n",
        footer = "  leasewatch lint --strict services/*/task-definition.json")
public final class LintCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "describe-task-definition output, register input, or a container list; - for standard input.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--strict", description = "Exit 1 on a warning too.")
    private boolean strict;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        List<Remark> all = new ArrayList<>();
        for (Path file : files) {
            List<Remark> remarks = check(file);
            remarks.forEach(remark -> out.println(file + ": " + remark));
            all.addAll(remarks);
        }
        long errors = all.stream().filter(Remark::error).count();
        out.println(count(files.size(), "file") + ": " + count(errors, "error") + ", "
                + count(all.size() - errors, "warning"));
        out.flush();
        return errors > 0 || (strict && !all.isEmpty()) ? 1 : 0;
    }

    private static List<Remark> check(Path file) {
        try {
            TaskDocument task = TaskDocument.of(JsonFiles.read(file));
            return Lint.check(task, !task.bare());
        } catch (Mistake e) {
            return List.of(new Remark(true, String.valueOf(e.getMessage())));
        }
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
