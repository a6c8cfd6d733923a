package io.leasewatch.cli.account;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.Lazy;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Store;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.sts.StsClient;

/** The AWS account, and the stack or table in it that a command is pointed at. A table that is named wins over a stack. */
public final class Account {
    static final String TABLE = "LEASEWATCH_TABLE";
    static final String STACK = "LEASEWATCH_STACK";

    private final Configuration given;
    private final Connections plain;
    private final Lazy<Optional<Stack>> stack;
    private final Lazy<Connections> connections;
    private final Lazy<String> caller;

    public Account(Map<String, String> variables) {
        this(Configuration.from(variables));
    }

    private Account(Configuration configuration) {
        given = configuration;
        plain = new Connections(given);
        stack = new Lazy<>(() -> stackName().map(name -> Stack.describe(plain, name)));
        connections = new Lazy<>(() ->
                stack().map(found -> new Connections(found.configure(given))).orElse(plain));
        caller = new Lazy<>(() -> AwsErrors.call(
                "sts:GetCallerIdentity",
                () -> plain.client(StsClient.builder()).getCallerIdentity().arn()));
    }

    /** The same account, with one variable changed. */
    public Account with(String variable, String value) {
        return new Account(given.with(variable, value));
    }

    public Optional<String> stackName() {
        return given.get(STACK).filter(name -> given.get(TABLE).isEmpty());
    }

    public Optional<Stack> stack() {
        return stack.get();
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
        return caller.get();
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
