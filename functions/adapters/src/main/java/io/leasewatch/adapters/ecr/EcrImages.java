package io.leasewatch.adapters.ecr;

import com.github.benmanes.caffeine.cache.Cache;
import io.leasewatch.adapters.Caches;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.fleet.EcrImage;
import io.leasewatch.core.text.Json;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.ecr.EcrClient;
import software.amazon.awssdk.services.ecr.model.EcrException;
import software.amazon.awssdk.services.ecr.model.ImageDetail;
import software.amazon.awssdk.services.ecr.model.ImageIdentifier;
import software.amazon.awssdk.services.ecr.model.ImageNotFoundException;
import software.amazon.awssdk.services.ecr.model.InvalidParameterException;
import software.amazon.awssdk.services.ecr.model.PullThroughCacheRule;
import software.amazon.awssdk.services.ecr.model.RepositoryNotFoundException;

/** Asks ECR about images, each in its own account and Region. It never pulls a layer. */
public final class EcrImages {
    private static final List<String> INDEX_TYPES = List.of(
            "application/vnd.oci.image.index.v1+json", "application/vnd.docker.distribution.manifest.list.v2+json");

    /** The prefix of a pull-through cache rule that covers every repository. */
    private static final String EVERY_REPOSITORY = "ROOT";

    private static final Duration RULES_LIFE = Duration.ofMinutes(10);

    private record Registry(String account, String region) {}

    private final Function<String, EcrClient> inRegion;
    private final Cache<String, EcrClient> clients = Caches.lasting();
    private final Cache<EcrImage, Set<String>> platforms = Caches.lasting();
    private final Cache<Registry, Optional<List<String>>> cachePrefixes;

    /** @param inRegion builds a client for a Region */
    public EcrImages(Function<String, EcrClient> inRegion, Clock clock) {
        this.inRegion = inRegion;
        this.cachePrefixes = Caches.expiring(RULES_LIFE, clock);
    }

    /** One missing image fails a whole call, so each has its own. */
    public EcrAnswer describe(EcrImage image) {

        return AwsErrors.call("ecr:DescribeImages", () -> {
            try {
                List<ImageDetail> details = client(image)
                        .describeImages(request -> request.registryId(image.account())
                                .repositoryName(image.repository())
                                .imageIds(id(image)))
                        .imageDetails();
                return details.isEmpty() ? missing(image) : answer(image, details.get(0));
            } catch (ImageNotFoundException | RepositoryNotFoundException e) {
                return missing(image);
            } catch (InvalidParameterException e) {
                return new EcrAnswer.Unknowable("ECR does not accept the image's name");
            } catch (EcrException e) {
                if (!denied(e)) {
                    throw e;
                }
                return new EcrAnswer.Unknowable("AWS denies ecr:DescribeImages; grant it to the caller's role, and in"
                        + " the repository's policy if that is in another account");
            }
        });
    }

    /** The digests that a multi-platform image lists. They never change. */
    public Set<String> platformDigests(EcrImage index) {
        return platforms.get(
                index,
                unused -> AwsErrors.call(
                                "ecr:BatchGetImage",
                                () -> client(index)
                                        .batchGetImage(request -> request.registryId(index.account())
                                                .repositoryName(index.repository())
                                                .imageIds(id(index))
                                                .acceptedMediaTypes(INDEX_TYPES)))
                        .images()
                        .stream()
                        .findFirst()
                        .flatMap(found -> Json.tree(found.imageManifest()))
                        .map(json -> json.path("manifests")
                                .valueStream()
                                .map(manifest -> manifest.path("digest").asText())
                                .collect(Collectors.toSet()))
                        .orElseThrow(() -> new Unavailable("ECR did not return the manifest of " + index)));
    }

    private EcrAnswer answer(EcrImage image, ImageDetail detail) {
        // An archived image can't be pulled until it has been restored.
        if (Set.of("ARCHIVED", "ACTIVATING").contains(String.valueOf(detail.imageStatusAsString()))) {
            return missing(image);
        }
        boolean index = INDEX_TYPES.contains(String.valueOf(detail.imageManifestMediaType()));
        return new EcrAnswer.Found(detail.imageDigest(), index, !image.byDigest() && mayBeCache(image));
    }

    private EcrAnswer missing(EcrImage image) {
        return mayBeCache(image)
                ? new EcrAnswer.Unknowable("it is not in ECR, but a pull-through cache may fetch it again")
                : new EcrAnswer.Missing();
    }

    /** Where we may not read the rules, any repository whose name has a prefix may be a cache. */
    private boolean mayBeCache(EcrImage image) {
        return cachePrefixes
                .get(new Registry(image.account(), image.region()), unused -> readCachePrefixes(image))
                .map(prefixes -> prefixes.stream()
                        .anyMatch(prefix -> prefix.equals(EVERY_REPOSITORY)
                                || image.repository().startsWith(prefix.endsWith("/") ? prefix : prefix + "/")))
                .orElse(image.repository().contains("/"));
    }

    private Optional<List<String>> readCachePrefixes(EcrImage image) {
        return AwsErrors.call("ecr:DescribePullThroughCacheRules", () -> {
            try {
                return Optional.of(client(image)
                        .describePullThroughCacheRulesPaginator(request -> request.registryId(image.account()))
                        .pullThroughCacheRules()
                        .stream()
                        .map(PullThroughCacheRule::ecrRepositoryPrefix)
                        .toList());
            } catch (EcrException e) {
                if (e.isThrottlingException() || e.statusCode() >= 500) {
                    throw e;
                }
                return Optional.empty();
            }
        });
    }

    private EcrClient client(EcrImage image) {

        return clients.get(image.region(), inRegion);
    }

    private static ImageIdentifier id(EcrImage image) {
        ImageIdentifier.Builder id = ImageIdentifier.builder();
        return (image.byDigest() ? id.imageDigest(image.version()) : id.imageTag(image.version())).build();
    }

    private static boolean denied(EcrException error) {
        return AwsErrors.code(error).startsWith("AccessDenied");
    }
}
