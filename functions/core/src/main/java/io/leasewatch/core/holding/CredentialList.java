package io.leasewatch.core.holding;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.HeldCredential.SeenIn;
import io.leasewatch.core.holding.HeldCredential.Use;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists every credential of one task, watched or not. A leak does not spare a secret that is ignored. */
record CredentialList(TaskEvidence task) {
    /** What the process loaded, what its file has now, and what the container's other processes loaded. */
    HeldSecret of(SecretPolicy secret, Holding holding) {
        Render loaded = holding.loaded();
        Render rendered = holding.rendered();
        List<HeldCredential> all = new ArrayList<>(holding.fetched());
        add(secret, loaded, Use.LOADED, all);
        if (rendered != null && !rendered.equals(loaded)) {
            add(secret, rendered, Use.RENDERED, all);
        }
        if (loaded != null) {
            earlierRenders(secret, holding, loaded)
                    .filter(render -> !render.equals(loaded) && !render.equals(rendered))
                    .forEach(render -> named(render, Use.OTHER).forEach(all::add));
        }
        return new HeldSecret(secret, holding, all.stream().map(this::withToken).toList());
    }

    /** A lease ends with its token. Where no accessor names that, Vault's log may show it, and else the sources file its role. */
    private HeldCredential withToken(HeldCredential held) {
        if (!(held.credential() instanceof Credential.Lease lease && lease.tokenHidden())) {
            return held;
        }
        LoggedTask log = task.log();
        Read read = held.read() != null || log == null
                ? held.read()
                : log.paths().stream()
                        .flatMap(reads -> reads.distinct().stream())
                        .filter(each -> lease.id().equals(each.lease()))
                        .findFirst()
                        .orElse(null);
        Question.OfAuthRole role = log == null || read == null
                ? null
                : log.loginOf(read).map(LoggedTask.Login::role).orElse(null);
        String named = held.render() == null ? null : held.render().details().login();
        if (role == null && named != null) {
            // The AWS method takes the name of the IAM role where the Agent names no role.
            role = new Question.OfAuthRole(
                    named.endsWith("/-")
                            ? named.substring(0, named.length() - 1) + Task.idOf(String.valueOf(task.roleArn()))
                            : named,
                    null);
        }
        return new HeldCredential(lease, held.use(), held.seenIn(), held.render(), read, held.replacedAt(), role);
    }

    /** What no watched secret accounts for. */
    List<HeldSecret> unwatched(List<HeldSecret> watched) {
        Set<Credential> known = new HashSet<>();
        watched.forEach(secret -> secret.credentials().forEach(held -> known.add(held.credential())));
        List<HeldCredential> others = Stream.of(
                        task.files().stream()
                                .flatMap(file -> unwatchedRenders(file, watched))
                                .flatMap(render -> named(render, Use.OTHER)),
                        logged(watched),
                        injected())
                .flatMap(Function.identity())
                .filter(held -> known.add(held.credential()))
                .toList();
        Holding byAge = Holding.withoutFile(Evidence.INFERRED, task.task().createdAt());
        return Stream.concat(
                        others.isEmpty()
                                ? Stream.empty()
                                : Stream.of(new HeldSecret(SecretPolicy.UNWATCHED, byAge, others)),
                        task.policy().ignored().stream()
                                .map(secret -> new HeldSecret(
                                        secret,
                                        byAge,
                                        labelled(secret, null, Use.OTHER).toList())))
                .toList();
    }

    private static void add(SecretPolicy secret, @Nullable Render render, Use use, List<HeldCredential> all) {
        if (render != null) {
            named(render, use).forEach(all::add);
        }
        labelled(secret, render, use).forEach(all::add);
        if (secret.valueFrom() != null) {
            all.add(HeldCredential.of(
                    new Credential.Injected(secret.valueFrom()), use, SeenIn.TASK_DEFINITION, render));
        }
        if (render != null) {
            FileCredentials.in(String.valueOf(secret.file()), render)
                    .forEach(found -> all.add(HeldCredential.of(found, use, SeenIn.RECEIPT, render)));
        }
    }

    private static Stream<HeldCredential> named(Render render, Use use) {
        Stream<Credential> undated = render.unleased().stream()
                .flatMap(part -> Stream.ofNullable(part.path()))
                .map(Credential.Undated::new);
        return Stream.concat(render.knownOrigins().stream(), undated)
                .map(credential -> HeldCredential.of(credential, use, SeenIn.RECEIPT, render));
    }

    private static Stream<HeldCredential> labelled(SecretPolicy secret, @Nullable Render render, Use use) {
        return secret.paths().stream()
                .map(path -> HeldCredential.of(new Credential.Labelled(path), use, SeenIn.LABEL, render));
    }

    /** A new version that left the file as it was changed nothing that the task holds, so the older renders count too. */
    private Stream<Render> earlierRenders(SecretPolicy secret, Holding holding, Render loaded) {
        return task.files().stream()
                .filter(file -> file.path().equals(secret.file()))
                .flatMap(file -> Stream.concat(Stream.ofNullable(file.first()), file.loads().stream()))
                .filter(load -> loaded.sameContent(load.render())
                        || (holding.evidence() == Evidence.CONFIRMED
                                && holding.loads().contains(load.identity())))
                .map(Load::render)
                .distinct();
    }

    /** Those of a file that no secret names, and those that a container with no labels has loaded. */
    private Stream<Render> unwatchedRenders(Receipt.File file, List<HeldSecret> secrets) {
        List<Holding> watched = secrets.stream()
                .filter(secret -> file.path().equals(secret.policy().file()))
                .map(HeldSecret::holding)
                .toList();
        Stream<Load> loads = watched.isEmpty() && file.loads().isEmpty()
                ? Stream.ofNullable(file.first())
                : file.loads().stream()
                        .filter(load -> !task.stopped(load.by())
                                && watched.stream()
                                        .noneMatch(each -> each.loads().contains(load.identity())));
        return Stream.concat(loads.map(Load::render), Stream.ofNullable(watched.isEmpty() ? file.rendered() : null));
    }

    /** The reads that no watched secret accounts for. What an Agent fetched later is in the task's files. */
    private Stream<HeldCredential> logged(List<HeldSecret> watched) {
        LoggedTask log = task.log();
        return log == null
                ? Stream.empty()
                : log.paths().stream()
                        .flatMap(reads -> reads.distinct().stream())
                        .filter(read -> watched.stream().noneMatch(secret -> accountsFor(secret.holding(), read)))
                        .flatMap(read -> read.credentials().stream()
                                .map(credential -> HeldCredential.logged(credential, Use.OTHER, read, null)));
    }

    /** A receipt says what became of every read of its paths. The log says only that a later read replaced a shared value. */
    private static boolean accountsFor(Holding holding, Read read) {
        return holding.origins().anyMatch(read::isNamedBy)
                && (holding.loaded() != null || (!read.issued() && !read.at().isAfter(holding.since())));
    }

    private Stream<HeldCredential> injected() {
        return task.definition().containers().stream()
                .filter(container -> !task.stopped(container.name()))
                .flatMap(container -> container.injected().values().stream().sorted())
                .map(valueFrom ->
                        HeldCredential.of(new Credential.Injected(valueFrom), Use.OTHER, SeenIn.TASK_DEFINITION, null));
    }
}
