package io.leasewatch.cli.adopt;

import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Shows, makes or checks the changes to a team's templates. If any template is refused, no file is touched. */
@Command(
        name = "adopt",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {
            "Make your Vault Agent templates record where their secrets came from.",
            "Each template then also writes a sources file, which names the Vault paths, versions and leases that it used. The files that it already renders stay the same. Works offline."
        },
        footerHeading = "%nExample:%n",
        footer = "  leasewatch adopt vault/agent.hcl --write")
public final class AdoptCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Parameters(
            arity = "1..*",
            paramLabel = "AGENT_CONFIG",
            description = "The Agent's configuration: files in HCL or JSON, or a folder of them.")
    private List<Path> paths = new ArrayList<>();

    @Option(names = "--write", description = "Change the files. Without it, the changes are only shown.")
    private boolean write;

    @Option(names = "--check", description = "For CI: exit 1 if a file would change.")
    private boolean check;

    @Option(names = "--undo", description = "Remove what adopt added.")
    private boolean undo;

    @Option(
            names = "--follow-token",
            negatable = true,
            description =
                    "Always, or never, have the Agent look up its own token. Default: as in the last run, or else only if"
                            + " the configuration names no role and the lookup is safe.")
    private @Nullable Boolean followToken;

    @Mixin
    private SourceMap sources = new SourceMap();

    @Option(
            names = "--destination",
            paramLabel = "FILE",
            description =
                    "Adopt a single template file instead of a configuration. FILE is where the Agent renders it.")
    private @Nullable String destination;

    @Option(
            names = "--perms",
            paramLabel = "MODE",
            description = "With --destination: the perms of the template's stanza. Default: 0644.")
    private @Nullable String perms;

    @Option(
            names = "--delimiters",
            arity = "2",
            paramLabel = "MARK",
            description = "With --destination: the template's left and right delimiters.")
    private List<String> delimiters = new ArrayList<>();

    @Override
    public Integer call() {
        if (write && check) {
            throw new UserError("--check changes nothing and --write does; give one of them");
        }
        Adoption adoption = plan();
        PrintWriter err = spec.commandLine().getErr();
        List<String> refusals = adoption.refusals();
        if (!refusals.isEmpty()) {
            refusals.subList(0, refusals.size() - 1).forEach(line -> err.println("leasewatch: " + Text.clean(line)));
            throw new UserError(refusals.get(refusals.size() - 1));
        }
        List<Change> changes = adoption.changes();
        if (write) {
            Change.writeAll(changes);
        } else {
            PrintWriter out = spec.commandLine().getOut();
            changes.forEach(change -> change.diff().forEach(line -> out.println(printable(line))));
            out.flush();
        }
        if (!undo) {
            adoption.files().forEach(file -> err.println(Text.clean(file.destination()) + ": " + state(file)));
        }
        adoption.warnings().forEach(warning -> err.println("warning: " + Text.clean(warning)));
        err.println(Text.clean(summary(changes)));
        err.flush();
        return check && !changes.isEmpty() ? 1 : 0;
    }

    private Adoption plan() {
        var adoption =
                new Adoption(undo, followToken == null ? null : followToken ? TokenLookup.ALWAYS : TokenLookup.NEVER);
        if (destination == null) {
            if (perms != null || !delimiters.isEmpty()) {
                throw new UserError(
                        "a configuration has its own perms and delimiters; leave them out, or add --destination");
            }
            adoption.addConfigurations(paths, sources);
        } else if (paths.size() > 1) {
            throw new UserError("--destination is for one template; run adopt once for each");
        } else {
            adoption.addTemplate(
                    paths.get(0),
                    new Target(
                            destination.strip(),
                            perms == null ? Target.USUAL_MODE : Target.mode(perms.strip(), 8),
                            delimiters.isEmpty()
                                    ? Delimiters.USUAL
                                    : new Delimiters(delimiters.get(0), delimiters.get(1)),
                            false));
        }
        return adoption;
    }

    private String state(RenderedFile file) {
        return switch (file.sources()) {
            case ADOPTED -> "adopted already";
            case OUTDATED -> write ? "brought up to date" : "adopted, but not up to date";
            case OWN -> "left alone, since its template writes a sources file itself";
            case NONE -> "left alone, since its template reads no secret from Vault";
            case NEEDS_ADOPTING -> write ? "adopted" : "needs adopting";
        };
    }

    private String summary(List<Change> changes) {
        if (changes.isEmpty()) {
            return "Nothing to change.";
        }
        String names =
                changes.stream().map(change -> change.file().path().toString()).collect(Collectors.joining(", "));
        if (!write) {
            return "Would change " + names + ". To change them, run this with --write"
                    + (check ? " in place of --check." : ".");
        }
        return "Changed " + names + "."
                + (undo || destination != null
                        ? ""
                        : " Next: leasewatch onboard TASKDEF.json --agent-config " + paths.get(0));
    }

    /** Keeps tabs, which a diff needs, and nothing else that a terminal obeys. */
    private static String printable(String line) {
        return Arrays.stream(line.split("\t", -1)).map(Text::clean).collect(Collectors.joining("\t"));
    }
}
