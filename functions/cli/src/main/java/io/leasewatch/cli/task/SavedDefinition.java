package io.leasewatch.cli.task;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.UserError;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One task definition in a file, which may be a plain one, a CloudFormation template or a Terraform plan.
 *
 * @param resource its name in a template or a plan; empty in a plain file
 * @param variants none if its containers are not known yet; two if it has conditions, with all true and all false
 * @param intrinsics those of the first variant, if it is from CloudFormation
 */
public record SavedDefinition(
        String resource, List<JsonNode> variants, @Nullable Intrinsics intrinsics) {
    /** A file that is named for YAML is read as that, and so is a template in YAML under any name but JSON's. */
    public static List<SavedDefinition> allIn(Path file) {
        byte[] bytes = JsonFiles.bytes(file);
        JsonNode json = isYaml(file) ? YamlFiles.read(bytes) : jsonOrTemplate(file, bytes);
        if (CloudFormation.isTemplate(json)) {
            return CloudFormation.definitions(json);
        }
        if (TerraformPlan.isPlan(json)) {
            return TerraformPlan.definitions(json);
        }
        JsonFiles.checkIsOneDefinition(bytes);
        return List.of(new SavedDefinition("", List.of(json), null));
    }

    public static boolean isYaml(Path file) {
        return file.toString().matches("(?is).*\\.ya?ml");
    }

    public TaskDocument read(int variant) {
        return TaskDocument.of(variants.get(variant), !resource.isEmpty());
    }

    private static JsonNode jsonOrTemplate(Path file, byte[] bytes) {
        try {
            return JsonFiles.read(bytes);
        } catch (UserError notJson) {
            boolean mayBeYaml = !file.toString().endsWith(".json")
                    && new String(bytes, StandardCharsets.UTF_8)
                            .lines()
                            .anyMatch(line -> line.startsWith("Resources:"));
            if (mayBeYaml) {
                return YamlFiles.read(bytes);
            }
            throw notJson;
        }
    }
}
