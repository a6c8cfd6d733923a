package io.leasewatch.sandbox.aws;

import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.iam.Access;
import io.leasewatch.sandbox.iam.Rights;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Roles and their sessions. They live in moto, so IAM and STS tell the product and Vault the same story. */
public final class Identities {
    private static final String TRUST = """
            {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole",
             "Principal": {"Service": ["ecs-tasks.amazonaws.com", "lambda.amazonaws.com"]}}]}""";

    private final Gateway gateway;
    private final Map<String, String> roleIds = new ConcurrentHashMap<>();
    private final Map<String, Caller> callers = new ConcurrentHashMap<>();
    private final Map<Caller, Rights> rights = new ConcurrentHashMap<>();

    Identities(Gateway gateway) {
        this.gateway = gateway;
    }

    /** The id of the role with this name or ARN, which is created if need be. */
    public String roleId(String role) {
        return roleIds.computeIfAbsent(nameOf(role), name -> {
            Reply existing = gateway.direct("iam:GetRole", Json.object("RoleName", name));
            Reply reply = existing.succeeded()
                    ? existing
                    : gateway.admin("iam:CreateRole", Json.object("RoleName", name, "AssumeRolePolicyDocument", TRUST));
            return reply.element("RoleId");
        });
    }

    /** New credentials for a session of a role. Its calls are not checked unless it is {@link #restrict}ed. */
    public Caller assume(String role, String session) {
        String userId = roleId(role) + ":" + session;
        Reply reply = gateway.admin(
                "sts:AssumeRole", Json.object("RoleArn", Account.roleArn(nameOf(role)), "RoleSessionName", session));
        Caller caller = new Caller(
                session,
                reply.element("Arn"),
                userId,
                reply.element("AccessKeyId"),
                reply.element("SecretAccessKey"),
                reply.element("SessionToken"));
        callers.put(caller.accessKey(), caller);
        return caller;
    }

    /** Whoever holds an access key. */
    public Caller caller(String accessKey) {
        return callers.computeIfAbsent(accessKey, Caller::user);
    }

    /** From now on, checks every call by this caller. */
    public void restrict(Caller caller, Rights granted) {
        rights.put(caller, granted);
    }

    /** Checks one right, and notes its use or the violation. For calls that don't pass through the gateway. */
    public boolean authorize(Caller caller, Access access) {
        Rights granted = rights.get(caller);
        return granted == null || granted.use(access);
    }

    private static String nameOf(String role) {
        return role.substring(role.lastIndexOf('/') + 1);
    }
}
