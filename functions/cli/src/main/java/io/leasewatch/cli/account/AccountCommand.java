package io.leasewatch.cli.account;

import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.core.UserError;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that talks to AWS, with the options that say where. */
@Command(
        mixinStandardHelpOptions = true,
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExample:%n")
public abstract class AccountCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(
            names = "--stack",
            order = 100,
            paramLabel = "NAME",
            description = "The name of the deployed leasewatch stack. Default: LEASEWATCH_STACK.")
    private @Nullable String stack;

    @Option(
            names = "--table",
            order = 101,
            paramLabel = "NAME",
            description = "The stack's DynamoDB table, instead of --stack. Default: LEASEWATCH_TABLE.")
    private @Nullable String table;

    @Option(
            names = "--region",
            order = 102,
            paramLabel = "REGION",
            description = "The AWS Region. Default: AWS_REGION, or your AWS profile's.")
    private @Nullable String region;

    @Override
    public final Integer call() {
        if (stack != null && table != null) {
            throw new UserError("--stack and --table both name the table; give one of them");
        }
        Map<String, String> variables = new HashMap<>(System.getenv());
        set(variables, "--region", region, "AWS_REGION");
        set(variables, "--table", table, Account.TABLE);
        set(variables, "--stack", stack, Account.STACK);
        if (stack != null) {
            variables.remove(Account.TABLE);
        }
        CommandLine line = spec.commandLine();
        return run(new Account(variables), Terminal.of(line.getOut(), line.getErr(), variables));
    }

    /** Returns the exit code. */
    protected abstract int run(Account account, Terminal terminal);

    /** An empty value is most often a shell variable that was never set, and must not fall back on another stack. */
    private static void set(Map<String, String> variables, String option, @Nullable String value, String variable) {
        if (value != null && value.isBlank()) {
            throw new UserError(option + " is empty; give it a value, or leave it out");
        }
        if (value != null) {
            variables.put(variable, value);
        }
    }
}
