package io.leasewatch.core.policy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the labels that apply to one container into its secrets. A value that can't be read is recorded as a problem,
 * and the default is used.
 */
final class ContainerLabels {
    static final int MOST_SECRETS = 100;

    private final ContainerDefinition container;
    private final Map<String, Label> labels;
    private final Set<String> problems;

    /** @param labels by their whole names */
    ContainerLabels(ContainerDefinition container, Map<String, Label> labels, Set<String> problems) {
        this.container = container;
        this.labels = labels;
        this.problems = problems;
    }

    /** The secrets whose names, in lower case, pass the test. */
    List<SecretPolicy> secrets(Predicate<String> wanted) {
        Set<String> names = new TreeSet<>();
        labels.values().stream()
                .map(Label::secret)
                .filter(name -> !name.isEmpty() && wanted.test(name))
                .forEach(names::add);
        if (names.size() > MOST_SECRETS) {
            problems.add("container " + container.name() + " names more than " + MOST_SECRETS + " secrets; merge some");
            return List.of();
        }
        List<SecretPolicy> secrets = new ArrayList<>();
        new TreeMap<>(container.injected()).forEach((name, valueFrom) -> {
            if (wanted.test(name.toLowerCase(Locale.ROOT))) {
                secrets.add(injected(name, valueFrom));
            }
        });
        secrets.forEach(injected -> names.remove(injected.name().toLowerCase(Locale.ROOT)));
        names.forEach(name -> secrets.add(named(name)));
        return secrets;
    }

    /** The options that hold for a file which no label names. */
    SecretPolicy anyFile() {
        return new SecretPolicy(container.name(), "*", List.of(), null, false, null, options("", false), driftOnly(""));
    }

    /** Finds a mistake in an option for all secrets, even if every secret overrides that option. */
    void checkGeneralOptions() {
        options("", true);
        driftOnly("");
        holdsLatest("");
        value("", Key.TLS_PORT, Values::ports);
    }

    /** Whether the app holds the latest read that Vault's audit log shows of a secret, and not the first. */
    boolean holdsLatest(String secret) {
        return choice(secret, Key.HOLDS, LogPolicy.Holds.class).equals(Optional.of(LogPolicy.Holds.LATEST));
    }

    private SecretPolicy injected(String name, String valueFrom) {
        String secret = name.toLowerCase(Locale.ROOT);
        boolean ownMode = labels.containsKey(Key.CHANGE_MODE.label(secret));
        Options options = options(secret, !ownMode);
        refuseReloadOfEnvironment(secret, options);
        if (labels.containsKey(Key.FILE.label(secret))) {
            problems.add(
                    Key.FILE.label(secret) + ": ECS injects " + name + ", so it has no file; rename one of the two");
        }
        return new SecretPolicy(container.name(), name, paths(secret), null, true, valueFrom, options, false);
    }

    private SecretPolicy named(String secret) {
        if (!labels.containsKey(Key.VAULT.label(secret)) && !labels.containsKey(Key.FILE.label(secret))) {
            problems.add("secret " + secret + " has options but nothing to watch; add " + Key.VAULT.label(secret)
                    + " or " + Key.FILE.label(secret) + ", or correct its name");
        }
        boolean env = value(secret, Key.ENV, Values::flag).orElse(false);
        Options options = options(secret, false);
        if (env) {
            refuseReloadOfEnvironment(secret, options);
        }
        String file = value(secret, Key.FILE, Values::file).orElse(null);
        if (options.command() != null
                && options.timing().confirm() != null
                && find(secret, Key.FILE).isEmpty()) {
            problems.add(
                    "secret %s has no file, so the app can't confirm that it loaded it; add %s, or set confirm only for other secrets"
                            .formatted(secret, Key.FILE.label(secret)));
        }
        return new SecretPolicy(container.name(), secret, paths(secret), file, env, null, options, driftOnly(secret));
    }

    private boolean driftOnly(String secret) {
        return value(secret, Key.SOURCES, Values::noSources).orElse(false);
    }

    private void refuseReloadOfEnvironment(String secret, Options options) {
        if (options.command() != null) {
            problems.add("secret %s is held in the environment, which no %s can change; set %s=restart"
                    .formatted(secret, Words.of(options.mode()), Key.CHANGE_MODE.label(secret)));
        }
    }

    private List<VaultPath> paths(String secret) {
        return read(secret, Key.VAULT, Values::paths).orElse(List.of());
    }

    private Options options(String secret, boolean neverReload) {
        Options.Mode mode = choice(secret, Key.CHANGE_MODE, Options.Mode.class).orElse(Options.Mode.RESTART);
        Command command = command(secret, mode);
        boolean restartInstead = neverReload && mode.reloads();
        Key needed =
                mode == Options.Mode.SCRIPT ? Key.CHANGE_SCRIPT : mode == Options.Mode.HTTP ? Key.CHANGE_URL : null;
        if (needed != null && !restartInstead && find(secret, needed).isEmpty()) {
            problems.add("change-mode is " + Words.of(mode) + ", so add the label " + needed.label(""));
        }
        return new Options(
                restartInstead ? Options.Mode.RESTART : mode,
                restartInstead ? null : command,
                choice(secret, Key.ON_FAILURE, Options.OnFailure.class).orElse(Options.OnFailure.RESTART),
                choice(secret, Key.RESTART, Options.Restart.class).orElse(null),
                value(secret, Key.MAX_UNAVAILABLE, MaxUnavailable::parse).orElse(new MaxUnavailable(1, false)),
                value(secret, Key.GROUP, Values::group).orElse(null),
                new Options.Timing(
                        value(secret, Key.LEAD_TIME, Times::parse).orElse(Duration.ofMinutes(15)),
                        value(secret, Key.SETTLE, Times::parse).orElse(Duration.ofSeconds(10)),
                        value(secret, Key.RENDER_TIMEOUT, Times::parse).orElse(Duration.ofMinutes(6)),
                        value(secret, Key.ROLLOUT_TIMEOUT, Values::rolloutTimeout)
                                .orElse(Duration.ofMinutes(30)),
                        choice(secret, Key.WHEN, Options.When.class).orElse(Options.When.NEEDED),
                        value(secret, Key.AWAIT_RENDER, Values::flag).orElse(null),
                        value(secret, Key.WINDOW, Window::parse).orElse(null),
                        value(secret, Key.RENEW_MARGIN, Times::parse).orElse(null),
                        value(secret, Key.CONFIRM, Values::confirm).orElse(null),
                        value(secret, Key.SOAK, Times::parse).orElse(Options.DEFAULT_SOAK)),
                value(secret, Key.MAX_RESTARTS, Values::maxRestarts).orElse(Options.DEFAULT_MAX_RESTARTS));
    }

    /** Reads the signal, script, URL and timeout labels in every mode, so that a mistake is found before they are needed. */
    private @Nullable Command command(String secret, Options.Mode mode) {
        String signal = value(secret, Key.CHANGE_SIGNAL, Values::signal).orElse("SIGHUP");
        Duration timeout =
                value(secret, Key.SCRIPT_TIMEOUT, Values::scriptTimeout).orElse(Duration.ofSeconds(30));
        Optional<List<String>> script = value(secret, Key.CHANGE_SCRIPT, Values::script);
        Optional<String> url = value(secret, Key.CHANGE_URL, Values::url);
        return switch (mode) {
            case SIGNAL -> new Command.Signal(signal);
            case SCRIPT ->
                script.map(arguments -> new Command.Script(arguments, timeout)).orElse(null);
            case HTTP -> url.map(text -> new Command.Post(text, timeout)).orElse(null);
            case RESTART, NOOP -> null;
        };
    }

    private <E extends Enum<E>> Optional<E> choice(String secret, Key key, Class<E> type) {
        return value(secret, key, text -> Words.parse(type, text));
    }

    private <T> Optional<T> value(String secret, Key key, Function<String, T> parser) {
        return read(secret, key, label -> parser.apply(label.value()));
    }

    private <T> Optional<T> read(String secret, Key key, Function<Label, T> parser) {
        return find(secret, key).flatMap(label -> {
            try {
                return Optional.of(parser.apply(label));
            } catch (UserError e) {
                problems.add(label.problem(e));
                return Optional.empty();
            }
        });
    }

    private Optional<Label> find(String secret, Key key) {
        return Optional.ofNullable(labels.getOrDefault(key.label(secret), labels.get(key.label(""))));
    }
}
