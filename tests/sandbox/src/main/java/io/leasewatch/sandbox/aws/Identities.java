package io.leasewatch.sandbox.aws;

import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.iam.Access;
import io.leasewatch.sandbox.iam.Rights;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Roles and their sessions. They live in moto, so IAM and STS tell the product and Vault the same story. */
public final class Identities {
    private static final String TRUST = """
            {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole",
             "Principal": {"Service": ["ecs-tasks.amazonaws.com", "lambda.amazonaws.com"]}}]}""";

    private final Gateway gateway;
    private final Map<String, String> roleIds = new ConcurrentHashMap<>();
    private final Map<String, Caller> callers;
    private final Map<Caller, Rights> rights;
    private final Map<String, Rights> rightsOfRoles;

    /** @param others those of the sandbox's other places, which know the same callers */
    Identities(Gateway gateway, @Nullable Identities others) {
        this.gateway = gateway;
        callers = others == null ? new ConcurrentHashMap<>() : others.callers;
        rights = others == null ? new ConcurrentHashMap<>() : others.rights;
        rightsOfRoles = others == null ? new ConcurrentHashMap<>() : others.rightsOfRoles;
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
        roleId(role);
        String arn = gateway.place().roleArn(nameOf(role));
        return caller(gateway.admin("sts:AssumeRole", Json.object("RoleArn", arn, "RoleSessionName", session))
                .element("AccessKeyId"));
    }

    /** STS refuses a role that does not exist, which moto does not. Trust policies are not checked. */
    Reply assumeRole(Request request, Handler moto) {
        String arn = request.text("RoleArn");
        String session = request.text("RoleSessionName");
        Reply role = gateway.at(new Place(arn.split(":", -1)[4], gateway.place().region()))
                .map(owner -> owner.direct("iam:GetRole", Json.object("RoleName", nameOf(arn))))
                .filter(Reply::succeeded)
                .orElseThrow(() -> AwsError.denied(request, Access.of(request.name(), arn)));
        Reply reply = moto.handle(request);
        Caller caller = new Caller(
                session,
                reply.element("Arn"),
                role.element("RoleId") + ":" + session,
                reply.element("AccessKeyId"),
                reply.element("SecretAccessKey"),
                reply.element("SessionToken"));
        callers.put(caller.accessKey(), caller);
        Optional.ofNullable(rightsOfRoles.get(arn)).ifPresent(granted -> restrict(caller, granted));
        return reply;
    }

    /** An administrator of this account. */
    public Caller user(String name) {
        String account = gateway.place().account();
        return callers.computeIfAbsent(name + account, key -> Caller.user(key, account));
    }

    /** Creates a role, and checks every call of the sessions that assume it from now on. */
    public void restrictRole(String name, Rights granted) {
        roleId(name);
        rightsOfRoles.put(gateway.place().roleArn(name), granted);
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
