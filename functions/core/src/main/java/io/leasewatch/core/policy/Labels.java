package io.leasewatch.core.policy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a task definition's labels, and its service's tags, into a policy. It never throws. */
public final class Labels {
    static final int MOST_PROBLEMS = 20;

    private final TaskDefinition definition;
    private final boolean withVaultLog;
    private final Set<String> problems = new LinkedHashSet<>();

    private final Map<String, Ignores> ignores = new LinkedHashMap<>();

    private Labels(TaskDefinition definition, List<String> ignoredSecrets, boolean withVaultLog) {
        this.withVaultLog = withVaultLog;
        this.definition = definition;
        definition
                .containers()
                .forEach(container -> ignores.put(container.name(), new Ignores(container, ignoredSecrets)));
    }

    /** A tag wins over the label of the same name. */
    public static Policy parse(TaskDefinition definition, Map<String, String> tags) {
        return parse(definition, tags, List.of());
    }

    /** @param ignoredSecrets the stack's {@code IgnoreSecrets}: patterns for the names or sources of injected secrets */
    public static Policy parse(TaskDefinition definition, Map<String, String> tags, List<String> ignoredSecrets) {
        return parse(definition, tags, ignoredSecrets, false);
    }

    /** @param withVaultLog whether Vault's audit log will name the secrets, so that the labels need not */
    public static Policy parse(
            TaskDefinition definition, Map<String, String> tags, List<String> ignoredSecrets, boolean withVaultLog) {
        return new Labels(definition, ignoredSecrets, withVaultLog).policy(tags);
    }

    private Policy policy(Map<String, String> serviceTags) {
        Map<String, Map<String, Label>> typed = new LinkedHashMap<>();
        for (ContainerDefinition container : definition.containers()) {
            Map<String, Label> labels = read(container.labels(), false);
            removeIgnores(labels).forEach(label -> ignores(container.name()).add(label, problems));
            typed.put(container.name(), labels);
        }
        Map<String, Label> tags = read(serviceTags, true);
        applyIgnoreTags(tags);

        Map<String, Map<String, Label>> byContainer = new LinkedHashMap<>(typed);
        byContainer.entrySet().removeIf(entry -> !optsIn(entry.getKey(), entry.getValue()));
        if (!tags.isEmpty()) {
            String tagged = taggedContainer(tags, byContainer.keySet());
            if (!byContainer.isEmpty() || optsIn(tagged, tags)) {
                byContainer.computeIfAbsent(tagged, typed::get);
                tags.values().forEach(tag -> apply(tag, byContainer, tagged));
            }
        }
        return policy(typed, byContainer, tags);
    }

    /** @param byContainer the labels and tags of those containers that have opted in */
    private Policy policy(
            Map<String, Map<String, Label>> typed,
            Map<String, Map<String, Label>> byContainer,
            Map<String, Label> tags) {
        List<SecretPolicy> secrets = new ArrayList<>();
        List<SecretPolicy> everyFile = new ArrayList<>();
        List<SecretPolicy> ignored = new ArrayList<>();
        Set<String> holdLatest = new TreeSet<>();
        for (ContainerDefinition container : definition.containers()) {
            Ignores ignore = ignores(container.name());
            Map<String, Label> own = byContainer.get(container.name());
            var labels = new ContainerLabels(
                    container, own != null ? own : borrowed(container, byContainer, tags), problems);
            // An Agent uses its injected secrets only to log in at start, so a newer value is no reason to restart.
            Predicate<String> inUse =
                    name -> own != null || !container.agent() || name.startsWith(ContainerDefinition.LOG_OPTION);
            List<SecretPolicy> named = labels.secrets(inUse.and(name -> !ignore.covers(name)));
            secrets.addAll(named);
            named.stream().map(SecretPolicy::name).filter(labels::holdsLatest).forEach(holdLatest::add);
            labels.checkGeneralOptions();
            boolean watchesFiles =
                    own != null || (byContainer.isEmpty() && container.name().equals(app()));
            if (watchesFiles
                    && !ignore.covers("")
                    && definition.hasReporter()
                    && named.stream().allMatch(s -> s.valueFrom() != null)) {
                everyFile.add(labels.anyFile());
            }
            // A mistake in the options of an ignored secret does not matter, so those problems are dropped.
            ignored.addAll(new ContainerLabels(
                            container,
                            own != null ? own : Objects.requireNonNull(typed.get(container.name())),
                            new HashSet<>())
                    .secrets(ignore::covers));
        }
        List<String> idleIgnores = idleIgnores(secrets, ignored);
        LogPolicy log = withVaultLog ? logPolicy(byContainer, holdLatest, idleIgnores) : null;
        boolean watchesNothing = secrets.isEmpty() && everyFile.isEmpty() && (log == null || log.anyPath() == null);
        if (!byContainer.isEmpty() && watchesNothing && ignored.isEmpty() && problems.isEmpty()) {
            problems.add("the labels name no secret; add " + Key.VAULT.label("NAME") + " or " + Key.FILE.label("NAME")
                    + ", or give leasewatch Vault's audit log");
        }
        boolean optedIn = (!byContainer.isEmpty() && !watchesNothing) || !problems.isEmpty();
        return new Policy(optedIn, secrets, everyFile, firstProblems(), ignored, idleIgnores, log);
    }

    /** The log does not say which container read a path. The app's options apply, or else the first labelled container's. */
    private LogPolicy logPolicy(
            Map<String, Map<String, Label>> byContainer, Set<String> holdLatest, List<String> idleIgnores) {
        String name = byContainer.isEmpty() || byContainer.containsKey(app())
                ? app()
                : byContainer.keySet().iterator().next();
        ContainerDefinition container = definition.containers().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        var labels = new ContainerLabels(container, byContainer.getOrDefault(name, Map.of()), problems);
        SecretPolicy anyPath = labels.anyFile();
        if (labels.holdsLatest("")) {
            holdLatest.add(anyPath.name());
        }
        return new LogPolicy(
                ignores(name).covers("") ? null : anyPath,
                holdLatest,
                idleIgnores.stream().filter(ignores(name)::covers).collect(Collectors.toSet()));
    }

    private List<String> idleIgnores(List<SecretPolicy> secrets, List<SecretPolicy> ignored) {
        Set<String> known = Stream.concat(secrets.stream(), ignored.stream())
                .map(secret -> secret.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return ignores.values().stream()
                .flatMap(Ignores::namedSecrets)
                .filter(name -> !known.contains(name))
                .distinct()
                .toList();
    }

    private Ignores ignores(String container) {
        return Objects.requireNonNull(ignores.get(container));
    }

    /** Labels about what is ignored opt nothing in. */
    private boolean optsIn(String container, Map<String, Label> labels) {
        return labels.values().stream().anyMatch(label -> !ignores(container).covers(label.secret()));
    }

    private static List<Label> removeIgnores(Map<String, Label> labels) {
        List<Label> found = labels.values().stream()
                .filter(label -> label.key() == Key.IGNORE)
                .toList();
        found.forEach(label -> labels.remove(label.name()));
        return found;
    }

    /** An ignore tag goes to every container. The general one goes only to the container that a tag names, if one does. */
    private void applyIgnoreTags(Map<String, Label> tags) {
        for (Label tag : removeIgnores(tags)) {
            if (tag.secret().isEmpty() && tags.containsKey(Key.CONTAINER.label(""))) {
                Ignores chosen = ignores(taggedContainer(tags, Set.of()));
                chosen.add(tag, problems);
                if (chosen.covers("")) {
                    // The other tags can't be meant for a container that is ignored.
                    tags.remove(Key.CONTAINER.label(""));
                }
            } else {
                ignores.values().forEach(each -> each.add(tag, problems));
            }
        }
    }

    /** The number of problems is limited, because a report repeats them for every task of the service. */
    private List<String> firstProblems() {
        List<String> first =
                new ArrayList<>(problems.stream().limit(MOST_PROBLEMS).toList());
        if (problems.size() > MOST_PROBLEMS) {
            first.add("and " + (problems.size() - MOST_PROBLEMS) + " more problems with the labels");
        }
        return List.copyOf(first);
    }

    /** A sidecar without labels restarts with the app, so its injected secrets follow the app's general options. */
    private static Map<String, Label> borrowed(
            ContainerDefinition sidecar, Map<String, Map<String, Label>> byContainer, Map<String, Label> tags) {
        Map<String, Label> borrowed = new TreeMap<>();
        Stream.concat(
                        byContainer.values().stream()
                                .flatMap(labels -> labels.values().stream())
                                .filter(label -> label.secret().isEmpty()),
                        tags.values().stream().filter(tag -> injects(sidecar, tag.secret())))
                .forEach(label -> borrowed.putIfAbsent(label.name(), label));
        return borrowed;
    }

    /** A general tag goes to every labelled container; a secret's tag goes to those that have the secret. */
    private void apply(Label tag, Map<String, Map<String, Label>> byContainer, String otherwise) {
        List<String> owners = definition.containers().stream()
                .filter(container -> tag.secret().isEmpty()
                        || injects(container, tag.secret())
                        || byContainer.getOrDefault(container.name(), Map.of()).values().stream()
                                .anyMatch(label -> label.secret().equals(tag.secret())))
                .map(ContainerDefinition::name)
                .toList();
        byContainer.forEach((name, labels) -> {
            if (owners.isEmpty() ? name.equals(otherwise) : owners.contains(name)) {
                labels.put(tag.name(), tag);
            }
        });
    }

    private static boolean injects(ContainerDefinition container, String secret) {
        return !container.agent() && container.injected().keySet().stream().anyMatch(secret::equalsIgnoreCase);
    }

    private String taggedContainer(Map<String, Label> tags, Set<String> labelled) {
        List<String> names =
                definition.containers().stream().map(ContainerDefinition::name).toList();
        Label chosen = tags.get(Key.CONTAINER.label(""));
        if (chosen == null) {
            return labelled.stream().findFirst().orElseGet(this::app);
        }
        String nearest = Words.nearest(chosen.value(), names);
        if (!nearest.equalsIgnoreCase(chosen.value())) {
            problems.add("tag %s: there is no container %s; did you mean %s?"
                    .formatted(chosen.name(), Words.quote(chosen.value()), nearest));
        }
        return nearest;
    }

    /** The app among the containers that are not ignored, unless all are. */
    private String app() {
        List<ContainerDefinition> watched = definition.containers().stream()
                .filter(container -> !ignores(container.name()).covers(""))
                .toList();
        return (watched.isEmpty() ? definition : new TaskDefinition(definition.arn(), null, false, watched, Set.of()))
                .app()
                .name();
    }

    private Map<String, Label> read(Map<String, String> typed, boolean tags) {
        Map<String, Label> labels = new TreeMap<>();
        new TreeMap<>(typed).forEach((name, value) -> {
            try {
                Label.parse(name, value, tags).ifPresent(label -> {
                    Label twin = labels.put(label.name(), label);
                    if (twin != null && !twin.equals(label)) {
                        problems.add(label.name() + " is spelt in two ways with different values; remove one");
                    }
                });
            } catch (UserError e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        });
        return labels;
    }
}
