package io.leasewatch.adapters.injected;

import com.github.benmanes.caffeine.cache.Cache;
import io.leasewatch.adapters.Caches;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.secretsmanager.model.DescribeSecretResponse;
import software.amazon.awssdk.services.secretsmanager.model.ResourceNotFoundException;
import software.amazon.awssdk.services.secretsmanager.model.SecretVersionsListEntry;

/** Which version of a Secrets Manager secret a stage points at, and since when as far as its dates tell. */
final class ManagedSecrets {
    private static final String CURRENT = "AWSCURRENT";

    private final Function<String, SecretsManagerClient> clients;
    /** By secret and version id. A version's date never changes, and each call costs money. */
    private final Cache<List<String>, Instant> created = Caches.lasting();

    ManagedSecrets(Function<String, SecretsManagerClient> clients) {
        this.clients = clients;
    }

    /** The stage and the version are empty where the reference gives none. */
    Answer ask(String region, String id, String chosenStage, String pinned) {
        SecretsManagerClient client = clients.apply(region);
        DescribeSecretResponse secret = AwsErrors.call("secretsmanager:DescribeSecret", () -> {
                    try {
                        return Optional.of(client.describeSecret(request -> request.secretId(id)));
                    } catch (ResourceNotFoundException e) {
                        return Optional.<DescribeSecretResponse>empty();
                    }
                })
                .orElse(null);
        if (secret == null || secret.deletedDate() != null) {
            return Answer.Absent.ofPath();
        }
        if (!pinned.isEmpty()) {
            return new Answer.Pinned();
        }
        String stage = chosenStage.isEmpty() ? CURRENT : chosenStage;
        String version = versionAt(secret, stage).orElse(null);
        if (version == null) {
            return Answer.Absent.ofPath();
        }
        Instant made = createdAt(client, secret, version);
        // A rotation makes its version first and promotes it last; any other stage may have been moved at any time.
        boolean current = stage.equals(CURRENT);
        Instant changed =
                current && secret.lastRotatedDate() != null ? Times.max(made, secret.lastRotatedDate()) : made;
        Instant previous = versionAt(secret, "AWSPREVIOUS")
                .map(other -> createdAt(client, secret, other))
                .orElse(made);
        Instant touched =
                Times.max(Times.max(changed, previous), Objects.requireNonNullElse(secret.lastChangedDate(), made));
        return new Answer.Current(
                secret.arn() + ":" + stage,
                version,
                "",
                changed,
                touched,
                !current || previous.isAfter(made),
                // RDS and Redshift change the password of the one user, where a rotation of one's own may alternate
                // between two.
                current && Set.of("rds", "redshift").contains(String.valueOf(secret.owningService())));
    }

    private static Optional<String> versionAt(DescribeSecretResponse secret, String stage) {
        return secret.versionIdsToStages().entrySet().stream()
                .filter(entry -> entry.getValue().contains(stage))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private Instant createdAt(SecretsManagerClient client, DescribeSecretResponse secret, String version) {
        Instant at = created.getIfPresent(List.of(secret.arn(), version));
        if (at == null) {
            for (SecretVersionsListEntry entry : AwsErrors.call(
                    "secretsmanager:ListSecretVersionIds",
                    () -> client.listSecretVersionIdsPaginator(request -> request.secretId(secret.arn())).stream()
                            .flatMap(page -> page.versions().stream())
                            .toList())) {
                created.put(List.of(secret.arn(), entry.versionId()), entry.createdDate());
                at = entry.versionId().equals(version) ? entry.createdDate() : at;
            }
        }
        if (at == null) {
            throw new Unavailable("Secrets Manager does not list its newest version yet");
        }
        return at;
    }
}
