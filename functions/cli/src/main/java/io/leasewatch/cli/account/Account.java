package io.leasewatch.cli.account;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.Lazy;
import io.leasewatch.adapters.aws.AwsClients;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Words;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One Region of an AWS account, and the stack or table in it that a command is pointed at. A table that is named wins over a stack. */
public final class Account {
    static final String TABLE = "LEASEWATCH_TABLE";
    static final String STACK = "LEASEWATCH_STACK";

    private final Configuration given;
    private final Login login;
    private final Sources vault;
    private final Connections plain;
    private final Lazy<Optional<Stack>> stack;
    private final Lazy<Connections> connections;
    private volatile @Nullable String id;

    Account(Configuration configuration, Login login, AwsClients aws, Sources vault) {
        given = configuration;
        this.login = login;
        this.vault = vault;
        plain = new Connections(given, aws, vault);
        stack = new Lazy<>(() -> stackName().map(name -> Stack.describe(plain, name)));
        connections = new Lazy<>(() -> stack().map(found -> new Connections(found.configure(given), aws, vault))
                .orElse(plain));
    }

    /** The same account, with one variable changed. */
    public Account with(String variable, String value) {
        return new Account(given.with(variable, value), login, plain.aws(), vault);
    }

    /** The account's 12 digits. */
    public String id() {
        String found = login.account();
        id = found;
        return found;
    }

    /** @throws UserError if the operator named an account, and the credentials are another's */
    Account checked() {
        if (login.named() != null) {
            id();
        }
        return this;
    }

    /** With the account's id, unless STS can't be reached, as from a VPC with no route to it. */
    public Place identified() {
        try {
            return place(id());
        } catch (Unavailable e) {
            return place();
        }
    }

    /** As far as it is known without a call. */
    public Place place() {
        return place(null);
    }

    /** @param seen the account that its tasks' ARNs name */
    public Place place(@Nullable String seen) {
        String account = login.named() != null ? login.named() : id != null ? id : seen;
        return new Place(
                account,
                region(),
                login.profile(),
                stackName().orElse(null),
                given.get(TABLE).orElse(null),
                null,
                null);
    }

    private @Nullable String region() {
        try {
            return plain.region();
        } catch (UserError e) {
            return null; // The same error is why the place could not be read.
        }
    }

    /** The option that names its stack or table, after a space; empty if it has neither. */
    String stackOption() {
        return stackName()
                .map(name -> " --stack " + Words.forShell(name))
                .or(() -> given.get(TABLE).map(name -> " --table " + Words.forShell(name)))
                .orElse("");
    }

    /** Those of these clusters that it has and watches. */
    public List<String> clustersAmong(List<String> names) {
        List<String> watched = connections().configuration().settings().clusters();
        List<String> existing = connections().fleet().clusters();
        return names.stream()
                .filter(name -> existing.contains(name) && (watched.isEmpty() || watched.contains(name)))
                .toList();
    }

    public Optional<String> stackName() {
        return given.get(STACK).filter(name -> given.get(TABLE).isEmpty());
    }

    public Optional<Stack> stack() {
        return stack.get();
    }

    /** Names each item of the table that a read has had to leave out. */
    public void warnOfDamage(Terminal terminal) {
        store().takeDamaged().forEach(why -> terminal.remark("warning: " + why));
    }

    /** With the stack's table, if a stack is named. */
    public Connections connections() {
        return connections.get();
    }

    /** Without looking for the stack. */
    public Connections plain() {
        return plain;
    }

    /** The ARN of whoever runs the command. */
    public String caller() {
        return login.caller();
    }

    public Store store() {
        return connections().store();
    }

    /** The stack's own settings, as its last sweep left them in the table. */
    public Optional<Settings> deployedSettings() {
        return connections().hasTable() ? Optional.ofNullable(store().memory().deployed()) : Optional.empty();
    }

    /** The clusters that this table is for. Empty for all. */
    public List<String> watchedClusters() {
        Configuration configuration = connections().configuration();
        return configuration.get("LEASEWATCH_CLUSTERS").isPresent()
                ? configuration.settings().clusters()
                : deployedSettings().map(Settings::clusters).orElse(List.of());
    }
}
