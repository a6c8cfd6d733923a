package io.leasewatch.cli.lint;

import io.leasewatch.cli.task.Remark;
import io.leasewatch.cli.task.SavedDefinition;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Checks every task definition in one file. What can't be read is an error like any other. */
public final class FileLint {
    /**
     * A remark, and what it is about.
     *
     * @param place the file, and the resource if the file is a template or a plan
     */
    public record Finding(String place, Remark remark) {}

    private FileLint() {}

    public static List<Finding> check(Path file) {
        Stream<SavedDefinition> definitions;
        try {
            definitions = SavedDefinition.allIn(file);
        } catch (UserError e) {
            return List.of(new Finding(file.toString(), error(e)));
        }
        List<List<Finding>> each = definitions
                .map(saved -> {
                    String place = file + (saved.resource().isEmpty() ? "" : ": " + Text.clean(saved.resource()));
                    return check(saved).stream()
                            .map(remark -> new Finding(place, remark))
                            .toList();
                })
                .toList();
        return each.isEmpty()
                ? List.of(new Finding(file.toString(), Remark.note("it has no ECS task definition")))
                : each.stream().flatMap(List::stream).toList();
    }

    /** Not every mix of conditions can occur, so what depends on them is only a note. */
    private static List<Remark> check(SavedDefinition saved) {
        if (saved.variants().isEmpty()) {
            return List.of(Remark.note("it is skipped, since its containers are not known until it is deployed"));
        }
        List<Remark> first = check(saved, 0);
        List<Remark> second = saved.variants().size() > 1 ? check(saved, 1) : first;
        return Stream.concat(first.stream(), second.stream())
                .distinct()
                .map(remark -> first.contains(remark) && second.contains(remark)
                        ? remark
                        : Remark.note("where its conditions are %s, %s", first.contains(remark), remark.text()))
                .toList();
    }

    private static List<Remark> check(SavedDefinition saved, int variant) {
        try {
            return Lint.check(saved.read(variant));
        } catch (UserError e) {
            return List.of(error(e));
        }
    }

    private static Remark error(UserError mistake) {
        return new Remark(true, String.valueOf(mistake.getMessage()));
    }
}
