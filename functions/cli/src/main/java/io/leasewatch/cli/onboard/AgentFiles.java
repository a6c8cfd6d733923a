package io.leasewatch.cli.onboard;

import io.leasewatch.cli.adopt.Adoption;
import io.leasewatch.cli.adopt.RenderedFile;
import io.leasewatch.cli.adopt.SourceMap;
import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.Hook;
import io.leasewatch.cli.task.Mount;
import io.leasewatch.cli.task.Remark;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.cli.task.Unresolved;
import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ContainerKind.Role;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Learns the app's secret files from the configuration of an Agent whose templates are adopted. */
final class AgentFiles {
    /**
     * A file that the app can see.
     *
     * @param path as the app sees it
     */
    record File(String name, String path, boolean fromVault) {}

    @Option(
            names = "--agent-config",
            paramLabel = "FILE",
            description =
                    "The Agent's configuration, or its folder, after you have run leasewatch adopt on it. Every file that it renders"
                            + " for the app is watched.")
    private List<Path> configurations = new ArrayList<>();

    @Mixin
    private SourceMap sources = new SourceMap();

    boolean given() {
        return !configurations.isEmpty();
    }

    /** @param notes gets a note for each file that this app does not see, or that another container sees too */
    List<File> learn(TaskDocument task, Container app, Container agent, List<Remark> notes) {
        if (!given()) {
            return List.of();
        }
        if (AgentOptions.ours(agent)) {
            throw new UserError(agent.name() + " has its configuration in its command; leave out --agent-config");
        }
        List<File> files = new ArrayList<>();
        for (RenderedFile rendered : Adoption.filesOf(configurations, sources)) {
            String destination = absolute(rendered.destination(), agent);
            Optional<String> path = seenBy(app, destination, task, agent);
            if (path.isEmpty()) {
                notes.add(Remark.note(
                        "%s is not watched in %s, which mounts no volume that holds it", destination, app.name()));
            } else if (files.stream().noneMatch(file -> file.path().equals(path.get()))) {
                check(rendered, path.get());
                String name = name(path.get(), app, files);
                files.add(new File(name, path.get(), rendered.sources() != RenderedFile.Sources.NONE));
                if (task.mountOf(agent, destination).isEmpty() && !Mount.within(destination, Hook.SECRETS)) {
                    notes.add(Remark.warning(
                            "%s must be on a VOLUME of the image of %s, or no task starts; if it is not, add --label secret.%s.ignore=true",
                            destination, agent.name(), name));
                }
            }
            task.containers().stream()
                    .filter(other -> !other.equals(app) && !other.equals(agent) && !other.hasLeasewatchLabel())
                    .filter(other -> task.kind(other).role() == Role.APP
                            || task.kind(other).role().sidecar())
                    .filter(other -> onVolume(other, destination, task, agent).isPresent())
                    .forEach(other -> notes.add(Remark.note(
                            "%s can read the Agent's files too; to watch them there, run this again with --container %s",
                            other.name(), other.name())));
        }
        if (files.isEmpty()) {
            throw new UserError(
                    "%s sees none of the files that %s renders; mount their volume in it, or choose another --container"
                            .formatted(app.name(), agent.name()));
        }
        return files;
    }

    private void check(RenderedFile rendered, String path) {
        if (rendered.sources() == RenderedFile.Sources.NEEDS_ADOPTING) {
            throw new UserError(
                    "the template of %s does not write all of its sources yet; first run: leasewatch adopt %s --write"
                            .formatted(
                                    rendered.destination(),
                                    configurations.stream().map(Path::toString).collect(Collectors.joining(" "))));
        }
        if (!SecretOptions.isWatchable(path) || Unresolved.in(path)) {
            throw new UserError(
                    Words.quote(path) + " can't be watched; render to a fixed path with no colon and no ..");
        }
    }

    private static String absolute(String destination, Container agent) {
        String folder = agent.json().path("workingDirectory").asText();
        if (!destination.startsWith("/") && folder.isEmpty()) {
            throw new UserError(
                    "the destination %s is relative; make it absolute and adopt again, or set workingDirectory in %s"
                            .formatted(Words.quote(destination), agent.name()));
        }
        return Mount.tidy(destination.startsWith("/") ? destination : folder + "/" + destination);
    }

    /** A file on no volume is seen through the volumes of the Agent's image, or on the one that onboard adds. */
    private static Optional<String> seenBy(Container app, String destination, TaskDocument task, Container agent) {
        if (task.mountOf(agent, destination).isPresent()) {
            return onVolume(app, destination, task, agent);
        }
        return Optional.of(destination)
                .filter(file -> (app.volumesFrom().contains(agent.name()) && !Mount.within(file, "/tmp"))
                        || Mount.within(file, Hook.SECRETS));
    }

    private static Optional<String> onVolume(Container reader, String destination, TaskDocument task, Container agent) {
        return task.mountOf(agent, destination)
                .flatMap(written -> task.mounts(reader)
                        .filter(mount -> mount.volume().equals(written.volume()))
                        .findFirst()
                        .map(mount -> written.through(mount, destination)));
    }

    /** The name that a label gives this file already; else the file's own, with its extension or a number if needed. */
    private static String name(String path, Container app, List<File> earlier) {
        Set<String> taken = new HashSet<>();
        for (Map.Entry<String, String> label : app.labels().entrySet()) {
            String key = label.getKey().strip().toLowerCase(Locale.ROOT);
            String name = key.replaceFirst("^leasewatch\\.secret\\.(.+)\\.[^.]+$", "$1");
            if (key.equals(Key.FILE.label(name))) {
                if (Mount.tidy(label.getValue().strip()).equals(path)) {
                    return name;
                }
                taken.add(name);
            }
        }
        app.injected().keySet().forEach(name -> taken.add(name.toLowerCase(Locale.ROOT)));
        earlier.forEach(file -> taken.add(file.name()));
        String file = path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
        String whole = word(file);
        return Stream.concat(
                        Stream.of(word(file.replaceFirst("(?<=.)\\.[^.]*$", "")), whole),
                        Stream.iterate(2, number -> number + 1).map(number -> whole + "-" + number))
                .filter(name -> !taken.contains(name))
                .findFirst()
                .orElseThrow();
    }

    private static String word(String text) {
        String word = text.replaceAll("\\W+", "-").replaceAll("^-|-$", "");
        return word.isEmpty() ? "file" : word.substring(0, Math.min(word.length(), 80));
    }
}
