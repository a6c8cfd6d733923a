package io.leasewatch.cli.account;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Lazy;
import io.leasewatch.adapters.aws.AwsClients;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.Task;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.model.StsException;

/** One set of credentials, which serves all the Regions of its account. */
final class Login {
    private final @Nullable String profile;
    private final @Nullable String account;
    private final AwsClients own;
    private final AwsClients clients;
    private final Lazy<String> caller;

    /**
     * @param account the one that the operator named
     * @param region where to ask STS; absent for the default
     */
    Login(
            Configuration configuration,
            @Nullable String profile,
            @Nullable String account,
            @Nullable String role,
            @Nullable String region) {
        this.profile = profile;
        this.account = account;
        own = new AwsClients(configuration, profile).in(region);
        clients = role == null ? own : own.as(assumed(own, account, role));
        caller = new Lazy<>(() -> callerOf(clients));
    }

    /** With the credentials that the operator has before any role is assumed. */
    AwsClients operator() {
        return own;
    }

    AwsClients clients() {
        return clients;
    }

    @Nullable
    String profile() {
        return profile;
    }

    /** The account that the operator named, which is known without a call. */
    @Nullable
    String named() {
        return account;
    }

    /** The ARN of whoever makes the calls. */
    String caller() {
        return caller.get();
    }

    /** @throws UserError if it is not the one that was named */
    String account() {
        String actual = caller().split(":", -1)[4];
        if (account != null && !account.equals(actual)) {
            throw new UserError(
                    "your credentials are for the account %s, and not %s; add --assume-role NAME, or choose a --profile"
                            .formatted(actual, account));
        }
        return actual;
    }

    private static String callerOf(AwsClients clients) {
        // A role that can't be assumed is then named as that, and not as a failure of this call.
        AwsErrors.call("sts:GetCallerIdentity", () -> clients.credentials().resolveCredentials());
        return AwsErrors.call(
                "sts:GetCallerIdentity",
                () -> clients.build(StsClient.builder()).getCallerIdentity().arn());
    }

    /** The session bears the operator's own name, so that a stack's history says who gave an order. */
    private static AwsCredentialsProvider assumed(AwsClients own, @Nullable String account, String role) {
        var session = new Lazy<>(() -> {
            String[] operator = callerOf(own).split(":", -1);
            String arn = "arn:%s:iam::%s:role/%s".formatted(operator[1], account == null ? operator[4] : account, role);
            String name = "leasewatch-" + Task.idOf(operator[5]);
            return StsAssumeRoleCredentialsProvider.builder()
                    .stsClient(own.build(StsClient.builder()))
                    .refreshRequest(request ->
                            request.roleArn(arn).roleSessionName(name.substring(0, Math.min(64, name.length()))))
                    .build();
        });
        return () -> {
            try {
                return session.get().resolveCredentials();
            } catch (StsException e) {
                throw e.statusCode() == 403
                        ? new Unavailable(
                                "could not assume the role %s (%s); check that the account has it, that it trusts you, and that the Region is enabled"
                                        .formatted(role, AwsErrors.code(e)))
                        : AwsErrors.unavailable("sts:AssumeRole", e);
            }
        };
    }
}
