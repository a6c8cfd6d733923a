package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.NotHere;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The controls in the table. Each change is also written to the history, with who made it and why. */
public final class Controls {
    public static final String NO_REASON = "no reason given";
    private static final int LONGEST_REASON = 500;

    private final Account account;
    private final String reason;

    Controls(Account account, String reason) {
        this.account = account;
        this.reason = check(reason);
    }

    /** Returns the reason as it is kept. */
    public static String check(String reason) {
        if (reason.isBlank() || reason.length() > LONGEST_REASON) {
            throw new UserError("--reason is kept in the history; give one of 1 to " + LONGEST_REASON + " characters");
        }
        return Text.clean(reason.strip());
    }

    static String target(@Nullable ServiceName service) {
        return service == null ? Control.EVERYTHING : service.toString();
    }

    static String inWords(String target) {
        return target.equals(Control.EVERYTHING) ? "every service" : target;
    }

    /** The pauses or expedites that have not run out. */
    static List<Control> inForce(List<Control> controls, Control.Kind kind, Instant now) {
        return controls.stream()
                .filter(control -> control.kind() == kind && !Times.reached(control.until(), now))
                .toList();
    }

    List<Control> inForce(Control.Kind kind) {
        return inForce(account.store().controls(), kind, Instant.now());
    }

    /** Replaces any order of this kind for this target. */
    Control give(Control.Kind kind, String target, @Nullable Duration length) {
        if (length != null && length.toSeconds() == 0) {
            throw new UserError("--for must be at least 1s");
        }
        String by = account.caller();
        Instant now = Instant.now();
        Instant until = length == null ? null : now.plus(length);
        var control = new Control(kind, target, now, until, by, reason);
        account.connections().controls().put(control);
        record(
                target,
                now,
                kind == Control.Kind.RESET_VAULT
                        ? "reset of the remembered Vault"
                        : Words.of(kind) + " of " + inWords(target)
                                + (until == null ? "" : " until " + Times.format(until)));
        return control;
    }

    /**
     * Ends the orders given for just this target, or for a bare name in any cluster, and says which others remain.
     *
     * @throws UserError if there are orders of this kind and none is for the target
     */
    void end(Control.Kind kind, @Nullable ServiceName service, Screen screen) {
        String noun = Words.of(kind);
        String target = target(service);
        List<Control> all = inForce(kind);
        List<Control> meant = all.stream()
                .filter(control ->
                        control.target().equals(target) || control.target().endsWith("/" + target))
                .toList();
        List<String> others = all.stream()
                .filter(control -> !meant.contains(control))
                .map(control -> inWords(control.target()))
                .toList();
        if (all.isEmpty()) {
            screen.line("No " + noun + " is in force.");
            return;
        }
        if (meant.isEmpty()) {
            throw new NotHere("no %s was given for %s, only for %s; name the service as it was named then"
                    .formatted(noun, inWords(target), Text.some(others, 10)));
        }
        // Asked first, so that nothing changes that could not be put down to someone.
        account.caller();
        for (Control control : meant) {
            account.connections().controls().remove(control);
            record(control.target(), Instant.now(), "end of the " + noun + " of " + inWords(control.target()));
            screen.line("Ended the " + noun + " of " + inWords(control.target()) + ".");
        }
        if (!others.isEmpty()) {
            screen.line("Still in force: the " + noun + " of " + Text.some(others, 10) + ".");
        }
    }

    String reason() {
        return reason;
    }

    /** Keeps a change that has taken effect in the history. */
    void record(String target, Instant at, String what) {
        ServiceName name = target.equals(Control.EVERYTHING) ? null : ServiceName.parse(target);
        ServiceId service = name == null
                ? null
                : new ServiceId(Objects.requireNonNullElse(name.cluster(), Control.EVERYTHING), name.name());
        try {
            account.connections()
                    .eventStore()
                    .keep(new Event(
                            Event.Type.CONTROL,
                            at,
                            account.caller(),
                            service,
                            Event.Subject.NONE,
                            List.of(),
                            null,
                            what + ": " + reason));
        } catch (Unavailable e) {
            throw new Unavailable("the " + what + " took effect, but is not in the history: " + e.why());
        }
    }
}
