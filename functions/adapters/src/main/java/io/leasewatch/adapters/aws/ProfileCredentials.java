package io.leasewatch.adapters.aws;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Lazy;
import io.leasewatch.core.text.Words;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;

/**
 * Credentials when there are no keys in the environment. The SDK's chain hides why a profile failed, and goes on to the
 * machine's own role. As in the AWS CLI, a profile that logs in is used alone, and its failure is named.
 */
final class ProfileCredentials implements AwsCredentialsProvider {
    /** Its message is our own, with the fix, so it may be shown. */
    static final class Failure extends SdkClientException {
        private static final long serialVersionUID = 1L;

        Failure(String message) {
            super(SdkClientException.builder().message(message));
        }
    }

    private static final List<String> LOGINS =
            List.of("sso_session", "sso_start_url", "login_session", "role_arn", "credential_process");

    private final String name;
    private final boolean chosen;
    /** The profile, and then each one that it takes its credentials from. */
    private final List<Profile> profiles;

    private final boolean logsIn;
    private final Lazy<AwsCredentialsProvider> provider;

    /** @param alone whether nothing else in the environment may stand in for the profile */
    ProfileCredentials(Configuration configuration, boolean alone) {
        chosen = configuration.get("AWS_PROFILE").isPresent();
        name = configuration.get("AWS_PROFILE").orElse("default");
        profiles = profiles(name);
        logsIn = (alone || configuration.get("AWS_WEB_IDENTITY_TOKEN_FILE").isEmpty())
                && LOGINS.stream().anyMatch(key -> having(key).isPresent());
        provider = new Lazy<>(() -> logsIn || alone
                ? ProfileCredentialsProvider.create(name)
                : DefaultCredentialsProvider.builder().build());
    }

    @Override
    public AwsCredentials resolveCredentials() {
        try {
            return provider.get().resolveCredentials();
        } catch (RuntimeException e) {
            if (logsIn) {
                throw new Failure("the AWS profile " + Words.quote(name) + " " + explain(e));
            }
            if (chosen) {
                throw new Failure("no AWS credentials were found, and the profile " + Words.quote(name)
                        + (profiles.isEmpty()
                                ? " does not exist or can't be read; see aws configure list-profiles"
                                : " has none; run aws configure"));
            }
            throw e;
        }
    }

    /** The SDK's own text is left out, as it can quote a token or a process's output. */
    private String explain(RuntimeException failure) {
        List<Throwable> causes = Stream.iterate((Throwable) failure, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .toList();
        String export = "eval \"$(aws configure export-credentials --profile " + name + " --format env)\"";
        if (having("mfa_serial").isPresent()) {
            return "needs an MFA code, which leasewatch can't ask for; run: " + export;
        }
        if (causes.stream()
                .anyMatch(cause -> cause instanceof SocketException
                        || cause instanceof SocketTimeoutException
                        || cause instanceof UnknownHostException)) {
            return "got no answer from AWS while logging in; check the network, and AWS_ENDPOINT_URL if it is set";
        }
        Optional<AwsServiceException> refusal = causes.stream()
                .filter(AwsServiceException.class::isInstance)
                .map(AwsServiceException.class::cast)
                .findFirst();
        String code = refusal.map(error -> " (" + AwsErrors.code(error) + ")").orElse("");
        if (refusal.filter(error -> error.statusCode() >= 500 || error.isThrottlingException())
                .isPresent()) {
            return "could not log in, because AWS failed" + code + "; try again";
        }
        if (refusal.filter(error -> error.getClass().getName().contains(".sts."))
                .isPresent()) {
            return "could not assume its role" + code
                    + "; check role_arn, the role's trust policy and the source profile";
        }
        if (code.contains("Forbidden")) {
            return "has no access to its account and role" + code + "; check sso_account_id and sso_role_name";
        }
        String expired = "is not logged in, or its session has expired" + code + "; run: aws ";
        return having("sso_session")
                .or(() -> having("sso_start_url"))
                .map(profile -> expired + "sso login --profile " + profile)
                .or(() -> having("login_session").map(profile -> expired + "login --profile " + profile))
                .or(() -> having("credential_process")
                        .map(profile -> "got no credentials from its credential_process; run that by hand to see why"))
                .orElse("gave no credentials; if the AWS CLI can use it, run: " + export);
    }

    private Optional<String> having(String key) {
        return profiles.stream()
                .filter(profile -> profile.property(key).isPresent())
                .map(Profile::name)
                .findFirst();
    }

    private static List<Profile> profiles(String name) {
        List<Profile> profiles = new ArrayList<>();
        try {
            ProfileFile file = ProfileFile.defaultProfileFile();
            Optional<Profile> next = file.profile(name);
            while (next.isPresent() && !profiles.contains(next.get())) {
                profiles.add(next.get());
                next = next.get().property("source_profile").flatMap(file::profile);
            }
            return profiles;
        } catch (IllegalArgumentException | IllegalStateException e) {
            // The SDK's chain passes over a file that it can't parse, too.
            return List.of();
        }
    }
}
