package io.leasewatch.core.world;

import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.fleet.EcrImage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every image registry, and the digests that ECS pins for each deployment. A tag exists from when it is first named. */
public final class Registry {
    /** The start of the name of an image in ECR. */
    public static final String ECR = "111111111111.dkr.ecr.us-east-1.amazonaws.com/";

    /** What the watchdog has asked ECR about. */
    public final List<String> asked = new ArrayList<>();

    public boolean denied;
    public boolean pullThroughCache;

    /** Whether each tag names a list of images, and a task reports the digest of the one for its platform. */
    public boolean multiPlatform;

    private final Timeline time;
    private final Map<String, String> tags = new HashMap<>();
    private final Set<String> deleted = new HashSet<>();
    private final Map<List<Object>, String> pinned = new HashMap<>();
    private final Map<String, Instant> changes = new HashMap<>();
    private int pushes;

    Registry(Timeline time) {
        this.time = time;
    }

    /** The digest that the tag names now. */
    public String digestOf(String image) {
        return tags.computeIfAbsent(key(image), unused -> "sha256:" + ++pushes);
    }

    /** Pushes new code under the tag, and returns the digest that it named before. */
    public String push(String image) {
        String before = digestOf(image);
        tags.remove(key(image));
        time.note(image, "moves to " + digestOf(image));
        changes.put(digestOf(image), time.now());
        return before;
    }

    public void delete(String digest) {
        time.note(digest, "is deleted");
        deleted.add(digest);
        changes.put(digest, time.now());
    }

    public void restore(String digest) {
        time.note(digest, "is pushed again");
        deleted.remove(digest);
    }

    /** When the digest was last pushed under a tag that had another, or deleted. */
    public Instant changedAt(String digest) {
        return changes.getOrDefault(digest, Instant.MIN);
    }

    public boolean has(String digest) {
        return !deleted.contains(digest);
    }

    /** The digest that a new task of this deployment pulls. AWS does not say that a task set pins any. */
    public String resolve(EcsService service, String deployment) {
        String image = service.spec.image;
        return service.spec.versionConsistency && !service.spec.codeDeploy
                ? pinned.computeIfAbsent(List.of(service, deployment), unused -> digestOf(image))
                : digestOf(image);
    }

    String reported(String digest) {
        return multiPlatform ? digest + "-arm64" : digest;
    }

    EcrAnswer describe(EcrImage image) {
        asked.add(image.toString());
        if (denied) {
            return new EcrAnswer.Unknowable("AWS denies ecr:DescribeImages");
        }
        String digest = image.byDigest() ? image.version() : digestOf(image.toString());
        return has(digest) ? new EcrAnswer.Found(digest, multiPlatform, pullThroughCache) : new EcrAnswer.Missing();
    }

    private static String key(String image) {
        return EcrImage.parse(image).map(EcrImage::toString).orElse(image);
    }
}
