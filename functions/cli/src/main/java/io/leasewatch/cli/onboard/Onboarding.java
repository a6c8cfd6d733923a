package io.leasewatch.cli.onboard;

import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.Hook;
import io.leasewatch.cli.task.Mount;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.cli.task.Wrapper;
import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ContainerKind.Role;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.text.Words;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Wires secrets into one task: the Agent writes each file, and the app and the reporter see it at the same path. */
record Onboarding(TaskDocument task, Container app, Container agent, Container reporter) {
    static Container named(TaskDocument task, String name) {
        List<String> names = task.containers().stream().map(Container::name).toList();
        return task.container(name)
                .orElseThrow(() -> new UserError("there is no container %s; did you mean %s?"
                        .formatted(Words.quote(name), Words.nearest(name, names))));
    }

    /** The only container that could be the app, or the only one of those with leasewatch labels. */
    static Container onlyApp(TaskDocument task, Optional<Container> agent) {
        List<Container> others = task.containers().stream()
                .filter(container -> !agent.equals(Optional.of(container)) && !container.isReporter())
                .toList();
        List<Container> apps = others.stream()
                .filter(container -> task.kind(container).role() == Role.APP)
                .toList();
        List<Container> candidates = apps.isEmpty()
                ? others.stream()
                        .filter(container -> task.kind(container).role() != Role.INIT)
                        .toList()
                : apps;
        List<String> watched = task.policy().optedIn()
                ? task.policy().secrets().stream().map(SecretPolicy::container).toList()
                : List.of();
        List<Container> labelled = candidates.stream()
                .filter(container ->
                        container.hasLeasewatchLabel() && (watched.isEmpty() || watched.contains(container.name())))
                .toList();
        if (candidates.size() == 1 || labelled.size() == 1) {
            return (labelled.isEmpty() ? candidates : labelled).get(0);
        }
        throw new UserError("say which container reads the secrets with --container, one of: "
                + task.containers().stream().map(Container::name).collect(Collectors.joining(", ")));
    }

    /** Labels and mounts one file, and gives its stanza for the Agent. */
    String add(Secret secret, Secret.Part part) {
        app.setLabel(Key.VAULT.label(part.name()), secret.path().toString());
        app.setLabel(Key.FILE.label(part.name()), part.file());
        if (secret.env()) {
            app.setLabel(Key.ENV.label(part.name()), "true");
        }
        String stanza = Stanzas.template(secret, part, share(part.file()));
        if (AgentOptions.ours(agent)) {
            AgentOptions.configure(agent, stanza);
        }
        return stanza;
    }

    /** Labels and mounts a file that the Agent renders already. */
    void add(AgentFiles.File file, boolean env) {
        app.setLabel(Key.FILE.label(file.name()), file.path());
        if (env) {
            app.setLabel(Key.ENV.label(file.name()), "true");
        }
        if (file.fromVault()) {
            app.json().withObjectProperty("dockerLabels").remove(Key.SOURCES.label(file.name()));
        } else {
            app.setLabel(Key.SOURCES.label(file.name()), "none");
        }
        share(file.path());
    }

    /** Puts the file on a volume of all three containers, and gives its name in the Agent's. */
    private String share(String file) {
        Optional<Mount> known = task.mountOf(app, file).or(() -> task.mountOf(agent, file));
        if (known.isEmpty() && !Mount.within(file, Hook.SECRETS)) {
            if (!app.volumesFrom().contains(agent.name())) {
                throw new UserError(
                        Words.quote(file) + " is on no volume, and a new one there would hide the image's files;"
                                + " mount one in " + app.name() + ", or choose a file under " + Hook.SECRETS);
            }
            reporter.takeVolumesFrom(agent);
            return file;
        }
        Mount mount = known.orElse(new Mount(Hook.SECRETS_VOLUME, Hook.SECRETS, true));
        task.declareVolume(mount.volume());
        if (task.mountOf(app, file).isEmpty()) {
            app.mount(mount.readable());
        }
        // It asks the Agent for a render through a file beside the secret's.
        reporter.mountWritable(mount);
        Optional<Mount> agents = task.mounts(agent)
                .filter(own -> own.volume().equals(mount.volume()) && !own.readOnly())
                .findFirst();
        if (agents.isEmpty()) {
            agent.mount(mount.writable());
        }
        return mount.through(agents.orElse(mount), file);
    }

    /** Has the reporter watch the app's files. An app that calls the hook gets its volume. */
    void connect() {
        List<SecretPolicy> secrets = task.policy().secrets().stream()
                .filter(secret -> secret.container().equals(app.name()))
                .toList();
        List<String> files = secrets.stream()
                .map(SecretPolicy::file)
                .filter(Objects::nonNull)
                .toList();
        if (reporter.variable(Hook.FILES).isEmpty()
                && !task.policy().everyFile().isEmpty()) {
            // Another container relies on whatever is in the default directory.
            new Hook(reporter).watch(List.of(Hook.SECRETS));
        }
        new Hook(reporter)
                .watch(task.policy().secrets().stream()
                        .map(SecretPolicy::file)
                        .filter(Objects::nonNull)
                        .toList());
        if (Wrapper.of(app).isPresent()
                || secrets.stream().anyMatch(secret -> secret.options().mode() == Options.Mode.SCRIPT)) {
            Mount state = task.mountOf(reporter, new Hook(reporter).state()).orElseThrow();
            app.mount(new Mount(state.volume(), new Hook(app).state(), false));
            app.setVariable(Hook.CONTAINER, app.name());
            new Hook(app).watch(files);
        }
        if (Wrapper.of(app).isPresent() && secrets.stream().anyMatch(Hook::needsRelay)) {
            app.setVariable(Hook.RELAY, "true");
        }
        // Any file may hold a certificate, and Fargate's metadata does not show the reporter a container's ports.
        String label = Key.TLS_PORT.label("");
        if (secrets.stream().anyMatch(secret -> secret.file() != null && !secret.env())
                && !app.ports().isEmpty()
                && app.labels().keySet().stream().noneMatch(label::equalsIgnoreCase)) {
            app.setLabel(label, String.join(",", app.ports()));
        }
    }
}
