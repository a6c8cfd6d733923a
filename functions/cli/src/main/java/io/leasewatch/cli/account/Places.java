package io.leasewatch.cli.account;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.Lazy;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.source.Sources;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The accounts and Regions that a command is for. With several, one that fails does not stop the rest. */
public final class Places {
    /** ECS limits each account and Region by itself, so only this machine's memory bounds how many are read at once. */
    private static final int AT_ONCE = 16;

    /** What the places answered, in the order in which they were named, and those that did not. */
    public record Results<T>(Map<Account, T> answers, Map<Account, RuntimeException> failures) {
        public List<Place> unread() {
            return failures.entrySet().stream()
                    .map(failure -> failure.getKey()
                            .place()
                            .unreadBecause(String.valueOf(failure.getValue().getMessage())))
                    .toList();
        }

        /** Returns the exit code, which is 3 if a place could not be read. */
        public int sayWhatWasNotRead(Terminal terminal) {
            unread().forEach(place -> terminal.remark("Not read in " + place + ": " + place.unread()));
            return failures.isEmpty() ? 0 : 3;
        }
    }

    private final Connections own;
    private final @Nullable SharedAnswers vault;
    private final List<Account> named = new ArrayList<>();
    private final Lazy<List<Account>> distinct = new Lazy<>(this::withoutRepeats);
    private final AtomicInteger done = new AtomicInteger();
    private final String typed;

    /** @param regions has null for each login's default */
    Places(Configuration configuration, List<Login> logins, List<@Nullable String> regions, String typed) {
        this.typed = typed;
        // Vault is asked once, as the operator, and not as each role that is assumed.
        Connections operator = new Connections(configuration, logins.get(0).operator(), null);
        own = operator;
        vault = logins.size() * regions.size() > 1
                ? new SharedAnswers(() -> operator.vaultSources().open())
                : null;
        Sources shared = vault != null ? vault : () -> operator.vaultSources().open();
        for (Login login : logins) {
            for (String region : regions) {
                named.add(new Account(configuration, login, login.clients().in(region), shared));
            }
        }
    }

    public boolean several() {
        return named.size() > 1;
    }

    /** With the operator's own credentials, for what is the same everywhere: Vault and its log. */
    public Connections own() {
        return own;
    }

    /** Whether a stack is named, and no table that would win over it. */
    public boolean stackNamed() {
        return named.get(0).stackName().isPresent();
    }

    /** The options that send another command to the same places, each after a space. */
    public String options() {
        return named.get(0).stackOption() + typed;
    }

    /** @throws UserError if there are several */
    public Account only(String command) {
        if (several()) {
            throw new UserError(command + " works on one account and Region; run it once for each");
        }
        return named.get(0).checked();
    }

    /**
     * Does the work in every place, several at once.
     *
     * @throws RuntimeException what the first place threw, if all of them failed
     */
    public <T> Results<T> ask(Function<Account, T> work) {
        Results<T> results = each(work);
        if (results.answers().isEmpty()) {
            var first = results.failures().entrySet().iterator().next();
            throw several()
                    ? new Unavailable("no account and Region could be read; in "
                            + first.getKey().place() + ": " + first.getValue().getMessage())
                    : first.getValue();
        }
        return results;
    }

    /**
     * Gives an order in every place, and prints what happened in each.
     *
     * @return the exit code, which is 2 if it failed anywhere, or applied nowhere
     */
    public int order(Terminal terminal, BiConsumer<Account, Screen> work) {
        if (!several()) {
            work.accept(named.get(0).checked(), terminal.out());
            return 0;
        }
        Map<Account, StringWriter> said = new ConcurrentHashMap<>();
        Results<Boolean> results = terminal.during(
                this::progress,
                () -> each(account -> {
                    work.accept(
                            account,
                            new Screen(
                                    new PrintWriter(said.computeIfAbsent(account, key -> new StringWriter())), false));
                    return true;
                }));
        for (Account account : distinct.get()) {
            said.getOrDefault(account, new StringWriter())
                    .toString()
                    .lines()
                    .forEach(line -> terminal.out().line(account.place() + ": " + line));
            RuntimeException failure = results.failures().get(account);
            if (failure != null) {
                terminal.out()
                        .line(account.place()
                                + (failure instanceof NotHere ? ": Nothing to do: " : ": FAILED: ")
                                + failure.getMessage());
            }
        }
        long failed = results.failures().values().stream()
                .filter(failure -> !(failure instanceof NotHere))
                .count();
        if (failed > 0) {
            terminal.remark("leasewatch: it failed in %d of %d places; run it again for those"
                    .formatted(failed, distinct.get().size()));
        } else if (results.answers().isEmpty()) {
            terminal.remark("leasewatch: it applied in none of these places; check the name");
        }
        return failed > 0 || results.answers().isEmpty() ? 2 : 0;
    }

    /** Such as "3 of 12 places done". */
    public String progress() {
        return done.get() + " of " + Text.count(named.size(), "place") + " done";
    }

    private <T> Results<T> each(Function<Account, T> work) {
        if (vault != null) {
            vault.forget();
        }
        List<Account> accounts = distinct.get();
        done.set(named.size() - accounts.size());
        return attempt(accounts, account -> {
            try {
                if (several()) {
                    account.id();
                }
                return work.apply(account.checked());
            } finally {
                done.incrementAndGet();
            }
        });
    }

    /** Two profiles can lead to one account, whose tasks must not be counted twice. */
    private List<Account> withoutRepeats() {
        if (!several()) {
            return named;
        }
        Map<Account, String> known = attempt(
                        named, account -> account.id() + " " + account.plain().region())
                .answers();
        Set<String> seen = new HashSet<>();
        return named.stream()
                .filter(account -> !known.containsKey(account) || seen.add(known.get(account)))
                .toList();
    }

    private <T> Results<T> attempt(List<Account> accounts, Function<Account, T> work) {
        Map<Account, T> answers = new ConcurrentHashMap<>();
        Map<Account, RuntimeException> failures = new ConcurrentHashMap<>();
        own.workers().each(accounts, AT_ONCE, account -> {
            try {
                answers.put(account, work.apply(account));
            } catch (Unavailable | UserError e) {
                failures.put(account, e);
            }
        });
        return new Results<>(inOrder(answers), inOrder(failures));
    }

    private <T> Map<Account, T> inOrder(Map<Account, T> values) {
        Map<Account, T> ordered = new LinkedHashMap<>();
        named.forEach(
                account -> Optional.ofNullable(values.get(account)).ifPresent(value -> ordered.put(account, value)));
        return ordered;
    }
}
