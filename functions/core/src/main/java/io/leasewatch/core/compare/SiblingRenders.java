package io.leasewatch.core.compare;

import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.holding.HeldSecret;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What the tasks of one service have shown of KV writes by rendering them. Tasks of one task definition share their templates, so
 * a write that left one task's file as it was does the same to the others'.
 *
 * @param alike sets of versions that give one file the same content
 * @param changing the steps between versions with which a file changed
 */
public record SiblingRenders(Map<Template, Set<Set<String>>> alike, Map<Template, Set<Step>> changing) {
    public static final SiblingRenders NONE = new SiblingRenders(Map.of(), Map.of());

    record Template(String definitionArn, String file, String path) {
        static Template of(ObservedTask task, SecretPolicy secret, String path) {
            return new Template(task.definition().arn(), String.valueOf(secret.file()), path);
        }
    }

    record Step(String from, String to) {}

    static SiblingRenders of(ObservedService service) {
        var all = new SiblingRenders(new HashMap<>(), new HashMap<>());
        service.tasks().forEach(task -> task.held().forEach(secret -> all.add(task, secret)));
        return all;
    }

    private void add(ObservedTask task, HeldSecret secret) {
        Render loaded = secret.holding().loaded();
        Map<String, Set<String>> byPath = new HashMap<>();
        for (HeldCredential held : secret.credentials()) {
            Render render = held.render();
            if (loaded != null && render != null && held.credential() instanceof Credential.Kv2 kv) {
                if (render.sameContent(loaded)) {
                    byPath.computeIfAbsent(kv.path(), unused -> new HashSet<>()).add(kv.identity());
                } else if (held.use() == HeldCredential.Use.RENDERED
                        && !loaded.knownOrigins().contains(kv)) {
                    Set<Step> steps = changing.computeIfAbsent(
                            Template.of(task, secret.policy(), kv.path()), unused -> new HashSet<>());
                    for (Credential origin : loaded.knownOrigins()) {
                        if (origin instanceof Credential.Kv2 before
                                && before.path().equals(kv.path())) {
                            steps.add(new Step(before.identity(), kv.identity()));
                        }
                    }
                }
            }
        }
        byPath.forEach((path, versions) -> alike.computeIfAbsent(
                        Template.of(task, secret.policy(), path), unused -> new HashSet<>())
                .add(versions));
    }

    /** Whether the later version gives the file the content that it has with the held one. */
    boolean same(SecretUnderReview review, Credential.Kv2 held, Answer.Kv2.Version later) {
        Set<Set<String>> sets = alike.getOrDefault(Template.of(review.task(), review.secret(), held.path()), Set.of());
        return sets.stream()
                .filter(set -> set.contains(later.identity()))
                .anyMatch(theirs -> sets.stream()
                        .anyMatch(mine -> mine.contains(held.identity()) && !Collections.disjoint(mine, theirs)));
    }

    /** A sibling that began from an older version may have changed for a write that this task already has. */
    boolean changed(SecretUnderReview review, Credential.Kv2 held, Answer.Kv2.Version later) {
        return changing.getOrDefault(Template.of(review.task(), review.secret(), held.path()), Set.of())
                .contains(new Step(held.identity(), later.identity()));
    }
}
