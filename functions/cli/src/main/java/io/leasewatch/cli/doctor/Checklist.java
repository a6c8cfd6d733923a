package io.leasewatch.cli.doctor;

import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Prints checks as they are made. One that throws has failed, and its message names the fix. */
final class Checklist {
    private final Screen screen;
    private final List<Check> made = new ArrayList<>();

    Checklist(Screen screen) {
        this.screen = screen;
    }

    void add(Check check) {
        made.add(check);
        check.print(screen);
    }

    /** Returns whether checks that depend on this one are worth making. */
    boolean one(String name, Supplier<Check> check) {
        return several(name, () -> List.of(check.get()));
    }

    boolean several(String name, Supplier<List<Check>> checks) {
        List<Check> results;
        try {
            results = checks.get();
        } catch (UserError | Unavailable e) {
            results = List.of(Check.fail(name, String.valueOf(e.getMessage())));
        }
        results.forEach(this::add);
        return results.stream().noneMatch(check -> check.status() == Check.Status.FAIL);
    }

    long count(Check.Status status) {
        return made.stream().filter(check -> check.status() == status).count();
    }
}
