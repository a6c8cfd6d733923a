package io.leasewatch.adapters.injected;

import io.leasewatch.adapters.SetUpGap;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.ssm.SsmClient;

/** Sends each {@code valueFrom} to the service, and the Region, that it names. */
public final class InjectedSources {
    private static final Pattern SECRET =
            Pattern.compile("(arn:[\\w-]+:secretsmanager:([a-z0-9-]+):\\d+:secret:[^:]+)(?::[^:]*:([^:]*):([^:]*))?");
    private static final Pattern PARAMETER =
            Pattern.compile("(?:arn:[\\w-]+:ssm:([a-z0-9-]+):\\d+:parameter)?([\\w./-]+)(?::([\\w.-]+))?");
    private static final String SECRET_REFERENCE = "/aws/reference/secretsmanager/";

    private final ManagedSecrets secrets;
    private final Function<String, SsmClient> ssm;
    private final String homeRegion;

    /** The functions build a client for a Region, and are called once for each. */
    public InjectedSources(
            Function<String, SecretsManagerClient> secretsManager, Function<String, SsmClient> ssm, String homeRegion) {
        this.secrets = new ManagedSecrets(cached(secretsManager));
        this.ssm = cached(ssm);
        this.homeRegion = homeRegion;
    }

    private static <T> Function<String, T> cached(Function<String, T> build) {
        Map<String, T> clients = new ConcurrentHashMap<>();
        return region -> clients.computeIfAbsent(region, build);
    }

    /** Begins one scan's questions. */
    public Asking open() {
        return new Asking();
    }

    /** One scan's questions, with the contract of {@link Sources.Reader}. */
    public final class Asking {
        private final Parameters parameters = new Parameters(ssm);
        private final Memo<List<String>, Answer> described = new Memo<>();

        public void expect(Collection<Question> questions) {
            for (Question question : questions) {
                if (question instanceof Question.OfInjected injected) {
                    parameter(injected.valueFrom())
                            .filter(Parameters.Reference::listable)
                            .ifPresent(parameters::expect);
                }
            }
        }

        public Answer ask(Question question) {
            String valueFrom = ((Question.OfInjected) question).valueFrom();
            try {
                Matcher secret = SECRET.matcher(valueFrom);
                if (secret.matches()) {
                    return secret(
                            secret.group(2),
                            secret.group(1),
                            Objects.requireNonNullElse(secret.group(3), ""),
                            Objects.requireNonNullElse(secret.group(4), ""));
                }
                Parameters.Reference parameter = parameter(valueFrom).orElse(null);
                if (parameter == null) {
                    return new Answer.Untold("it is neither a secret's ARN nor a parameter's ARN or name");
                }
                if (parameter.name().startsWith(SECRET_REFERENCE)) {
                    String selector = parameter.selector();
                    boolean versionId = selector.matches("[\\p{XDigit}-]{32,}");
                    return secret(
                            parameter.region(),
                            parameter.name().substring(SECRET_REFERENCE.length()),
                            versionId ? "" : selector,
                            versionId ? selector : "");
                }
                return parameters.ask(parameter);
            } catch (Unavailable e) {
                return SetUpGap.answerFor(e);
            }
        }

        /** Each JSON key of a secret is its own {@code valueFrom}, and all share one call. */
        private Answer secret(String region, String id, String stage, String version) {
            return described.get(
                    List.of(region, id, stage, version), unused -> secrets.ask(region, id, stage, version));
        }

        private Optional<Parameters.Reference> parameter(String valueFrom) {
            Matcher parts = PARAMETER.matcher(valueFrom);
            if (!parts.matches()) {
                return Optional.empty();
            }
            String arn = parts.group(1) == null ? null : valueFrom.substring(0, parts.end(2));
            return Optional.of(new Parameters.Reference(
                    Objects.requireNonNullElse(parts.group(1), homeRegion),
                    parts.group(2),
                    arn,
                    Objects.requireNonNullElse(parts.group(3), "")));
        }
    }
}
