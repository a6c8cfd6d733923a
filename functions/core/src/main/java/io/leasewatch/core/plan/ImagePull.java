package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.fleet.EcrImage;
import io.leasewatch.core.fleet.ImageTags;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.restart.RestartMethod;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The image that one container of a replacement task would pull. Containers that ECS injects are not in the task
 * definition, and so have none.
 *
 * @param image what to ask ECR about; absent for another registry, or a pinned digest that ECS does not report
 * @param running the digests that it would replace; empty if ECS does not report them
 */
public record ImagePull(
        ContainerDefinition container, By by, @Nullable EcrImage image, Set<String> running) {
    public enum By {
        /** The definition names a digest, or ECS pinned one when the deployment began. */
        DIGEST,
        /** A forced deployment resolves the tag again, and so does each task that has no version consistency. */
        TAG,
        /** ECS documents its pinning only for its own deployments, and not for the task sets of other controllers. */
        TAG_OR_DIGEST
    }

    public static List<ImagePull> of(Remedy remedy, JudgedService judged) {
        return remedy.replacesTasks() ? of(remedy.task(), remedy.method(), judged) : List.of();
    }

    /** What a restart for a secret with these options would pull. */
    public static List<ImagePull> of(JudgedTask task, Options options, ReviewedService reviewed) {
        return RestartChoice.of(task, options, reviewed)
                .map(choice -> of(task, choice.method(), reviewed.judged()))
                .orElse(List.of());
    }

    static List<ImagePull> of(JudgedTask task, RestartMethod method, JudgedService judged) {
        Service service = judged.service();
        if (service == null || (method.deploys() && !service.rolling())) {
            return List.of();
        }
        return task.observed().definition().containers().stream()
                .map(container -> of(container, task, method, judged, service))
                .toList();
    }

    private static ImagePull of(
            ContainerDefinition container,
            JudgedTask task,
            RestartMethod method,
            JudgedService judged,
            Service service) {
        EcrImage named = EcrImage.parse(container.image()).orElse(null);
        Set<String> own = digests(Stream.of(task.task()), container);
        if (container.image().contains("@")) {
            return new ImagePull(container, By.DIGEST, named, own);
        }
        boolean unpinned = task.observed().definition().unpinned().contains(container.name());
        if (method.deploys()) {
            // Siblings can run other digests only if nothing pins them, or they are of another deployment.
            boolean mixed = unpinned || service.deployments().size() > 1;
            Stream<Task> siblings = judged.tasks().stream()
                    .map(JudgedTask::task)
                    .filter(each -> each.definitionArn().equals(task.task().definitionArn()));
            return new ImagePull(container, By.TAG, named, mixed || own.isEmpty() ? digests(siblings, container) : own);
        }
        // A deployment that could not resolve its tags goes on unpinned, and a surge would not see what it had shipped.
        if (unpinned || !service.rolling() || (own.isEmpty() && !method.stopsFirst())) {
            return new ImagePull(container, unpinned ? By.TAG : By.TAG_OR_DIGEST, named, own);
        }
        EcrImage pinned =
                named == null ? null : own.stream().findAny().map(named::at).orElse(null);
        return new ImagePull(container, By.DIGEST, pinned, own);
    }

    private static Set<String> digests(Stream<Task> tasks, ContainerDefinition container) {
        return tasks.flatMap(task -> task.container(container.name()).stream())
                .map(Task.Container::imageDigest)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    /** The questions for ECR, given the answers so far. */
    public static List<Fact<?>> questions(List<ImagePull> pulls, Facts facts) {
        return pulls.stream().flatMap(pull -> pull.questions(facts)).toList();
    }

    private Stream<Fact<?>> questions(Facts facts) {
        return image == null
                ? Stream.of()
                : Stream.<Fact<?>>concat(Stream.of(new Fact.Image(image)), platformsQuestion(facts).stream());
    }

    /** A task may report the digest of its own platform's image, and not that of the list which the tag names. */
    private Optional<Fact.Platforms> platformsQuestion(Facts facts) {
        return by != By.DIGEST
                        && image != null
                        && answer(facts) instanceof EcrAnswer.Found found
                        && found.index()
                        && !Set.of(found.digest()).containsAll(running)
                ? Optional.of(new Fact.Platforms(image.at(found.digest())))
                : Optional.empty();
    }

    /** Absent if ECR was not asked. */
    public @Nullable EcrAnswer answer(Facts facts) {
        return image == null ? null : facts.get(new Fact.Image(image)).orElse(null);
    }

    /** Whether the tag is known to name another image than the one that is running. */
    public boolean moved(Facts facts) {
        if (by == By.DIGEST || !(answer(facts) instanceof EcrAnswer.Found found)) {
            return false;
        }
        Set<String> platforms = platformsQuestion(facts).flatMap(facts::get).orElse(Set.of());
        return running.stream().anyMatch(digest -> !digest.equals(found.digest()) && !platforms.contains(digest));
    }

    /** Why it may bring other code than is running: its tag has moved, or can't be checked and is of a kind that moves. */
    public Optional<String> mayBringNewCode(Facts facts) {
        if (moved(facts)) {
            return Optional.of(container.image() + " has moved to another image than the one that is running");
        }
        return doubt(facts)
                .filter(doubt -> by != By.DIGEST && !ImageTags.namesOneRelease(container.image()))
                .map(doubt -> container.image() + " may have moved (" + doubt + ")");
    }

    /** Why its tag had better not be resolved again, if so. */
    Optional<String> riskOfItsTag(Facts facts) {
        return by != By.DIGEST && answer(facts) instanceof EcrAnswer.Missing
                ? Optional.of(container.image() + " is gone from ECR")
                : mayBringNewCode(facts);
    }

    /** Whether ECR should have answered, and has not. */
    public boolean unanswered(Facts facts) {
        EcrAnswer answer = answer(facts);
        return image != null && (answer == null || answer instanceof EcrAnswer.Unanswered);
    }

    /** Why nothing shows what a pull would bring, if so. */
    public Optional<String> doubt(Facts facts) {
        EcrAnswer answer = answer(facts);
        if (EcrImage.parse(container.image()).isEmpty()) {
            return Optional.of("only images in a private ECR registry are checked");
        }
        if (answer instanceof EcrAnswer.Unknowable unknowable) {
            return Optional.of(unknowable.why());
        }
        if (answer instanceof EcrAnswer.Unanswered unanswered) {
            return Optional.of(unanswered.why());
        }
        if (image == null || (by != By.DIGEST && running.isEmpty())) {
            return Optional.of("ECS does not report the digest that is running");
        }
        if (answer == null) {
            return Optional.of("ECR has not been asked");
        }
        return by != By.DIGEST && answer instanceof EcrAnswer.Found found && found.cache()
                ? Optional.of("its repository may be a pull-through cache, which a pull can update")
                : Optional.empty();
    }
}
