package io.leasewatch.cli.account;

import io.leasewatch.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that talks to AWS, in as many accounts and Regions as its options name. */
@Command(
        mixinStandardHelpOptions = true,
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExample:%n")
public abstract class PlacesCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Mixin
    private PlaceOptions where = new PlaceOptions();

    @Override
    public final Integer call() {
        CommandLine line = spec.commandLine();
        return run(where.places(System.getenv()), Terminal.of(line.getOut(), line.getErr(), System.getenv()));
    }

    /** Returns the exit code. */
    protected abstract int run(Places places, Terminal terminal);

    protected final String name() {
        return spec.name();
    }
}
