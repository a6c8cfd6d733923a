package io.leasewatch.cli;

import io.leasewatch.cli.adopt.AdoptCommand;
import io.leasewatch.cli.audit.AuditCommand;
import io.leasewatch.cli.audit.ExplainCommand;
import io.leasewatch.cli.control.ControlsCommand;
import io.leasewatch.cli.control.ExpediteCommand;
import io.leasewatch.cli.control.HistoryCommand;
import io.leasewatch.cli.control.ListFormat;
import io.leasewatch.cli.control.PauseCommand;
import io.leasewatch.cli.control.ReportCommand;
import io.leasewatch.cli.control.ResetCommand;
import io.leasewatch.cli.control.ResumeCommand;
import io.leasewatch.cli.doctor.DoctorCommand;
import io.leasewatch.cli.leak.HoldersCommand;
import io.leasewatch.cli.leak.ReplaceCommand;
import io.leasewatch.cli.onboard.LintCommand;
import io.leasewatch.cli.onboard.OnboardCommand;
import io.leasewatch.cli.report.Format;
import io.leasewatch.cli.report.Grouping;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.sweep.SweepCommand;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.vaultlog.BackfillCommand;
import io.leasewatch.core.UserError;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.TypeConversionException;

/** Results go to standard output and all else to standard error. Every error is one line, and exit code 2. */
@Command(
        name = "leasewatch",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        description = "Finds ECS tasks that hold stale Vault credentials, and restarts or signals them in time.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            AuditCommand.class,
            ExplainCommand.class,
            HoldersCommand.class,
            HistoryCommand.class,
            ReportCommand.class,
            SweepCommand.class,
            PauseCommand.class,
            ResumeCommand.class,
            ExpediteCommand.class,
            ReplaceCommand.class,
            ResetCommand.class,
            ControlsCommand.class,
            DoctorCommand.class,
            BackfillCommand.class,
            AdoptCommand.class,
            OnboardCommand.class,
            LintCommand.class,
            CompletionCommand.class,
            CommandLine.HelpCommand.class
        },
        footerHeading = "%nExample:%n",
        footer = {
            "  leasewatch audit --cluster prod",
            "",
            "A task is stale when it holds a secret that has changed, has expired or is",
            "about to expire. For the options of a command, run: leasewatch COMMAND --help",
            "",
            "leasewatch reads the usual AWS_* and VAULT_* variables. In a checkout of its",
            "source you can also run ./leasewatch demo and ./leasewatch bench."
        })
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(run(writer(FileDescriptor.out), writer(FileDescriptor.err), args));
    }

    static int run(PrintWriter out, PrintWriter err, String... args) {
        Terminal terminal = Terminal.of(out, err, System.getenv());
        CommandLine line = commandLine()
                .setOut(out)
                .setErr(err)
                .setColorScheme(CommandLine.Help.defaultColorScheme(
                        terminal.out().colour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
                .setParameterExceptionHandler((e, arguments) -> Failures.report(e, terminal))
                .setExecutionExceptionHandler((e, command, parsed) -> Failures.report(e, terminal));
        int status;
        try {
            status = args.length == 0 ? line.execute("--help") : line.execute(args);
        } catch (OutOfMemoryError | LinkageError e) {
            // Left to the JVM, these would exit 1, which says that something is stale.
            status = Failures.report(e, terminal);
        }
        if (out.checkError()) {
            status = Failures.report(
                    new UserError("the output was cut short; the disk is full, or the pipe was closed"), terminal);
        }
        err.flush();
        return status;
    }

    static CommandLine commandLine() {
        var line = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, converter(Times::parse))
                .registerConverter(ServiceName.class, converter(ServiceName::parse))
                .registerConverter(Format.class, converter(text -> Words.parse(Format.class, text)))
                .registerConverter(Grouping.class, converter(text -> Words.parse(Grouping.class, text)))
                .registerConverter(ListFormat.class, converter(text -> Words.parse(ListFormat.class, text)))
                .registerConverter(Verdict.class, converter(text -> Words.parse(Verdict.class, text)));
        line.getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec().versionProvider(new Version()));
        return line;
    }

    private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (UserError e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8)));
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "leasewatch "
                        + Objects.requireNonNullElse(
                                Main.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
