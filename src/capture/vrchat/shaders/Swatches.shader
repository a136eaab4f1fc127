// Draws a capture as opaque swatches, which need no order and no script.
// It is for the built-in render pipeline, in linear colour. vrkiln rewrites this file: edit a copy.
Shader "vrkiln/Swatches"
{
    Properties
    {
        _Brightness ("Brightness", Range(0, 4)) = 1
        [NoScaleOffset] _Splats ("Splats", 2D) = "black" {}
        [NoScaleOffset] _Tables ("Tables", 2D) = "black" {}
        [HideInInspector] _Slots ("Slots", Float) = 0
        [HideInInspector] _WidthBits ("Width Bits", Float) = 0
        [HideInInspector] _Coefficients ("Coefficients", Float) = 0
    }

    SubShader
    {
        // Batching would renumber the vertices.
        Tags { "Queue" = "AlphaTest" "RenderType" = "TransparentCutout" "IgnoreProjector" = "True" "DisableBatching" = "True" }
        Cull Off

        CGINCLUDE
        #include "UnityCG.cginc"
        #include "Splats.cginc"

        struct Corner
        {
            float4 position : SV_POSITION;
            // In half-sizes from the centre. It is taken at a covered sample, or small swatches would vanish.
            centroid float2 offset : TEXCOORD0;
            // The same at the pixel's centre, for its slope.
            float2 steady : TEXCOORD1;
            float3 color : TEXCOORD2;
            UNITY_VERTEX_OUTPUT_STEREO
        };

        // In standard deviations.
        static const float HALF_SIZE = 2.5;

        float HalfWidthInPixels(Splat splat)
        {
            float4 center = mul(UNITY_MATRIX_VP, ToWorld(splat.center, 1));
            float2 toPixels = HALF_SIZE * _ScreenParams.xy / 2.0;
            float2 first = OnScreen(splat.axis0, center).xy * toPixels, second = OnScreen(splat.axis1, center).xy * toPixels;
            return abs(first.x * second.y - first.y * second.x) * rsqrt(dot(first, first) + dot(second, second) + 1e-12);
        }

        Corner Place(MeshVertex source)
        {
            Corner corner;
            UNITY_SETUP_INSTANCE_ID(source);
            UNITY_INITIALIZE_OUTPUT(Corner, corner);
            UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(corner);
            uint index = source.number / 3u;
            Splat splat = ReadSplat(index, 14.0, 180.0);
            // The outline is a little squarer than a circle. A swatch that is too narrow to show one is a whole
            // triangle of about its area, which MSAA draws truly.
            bool isNarrow = HalfWidthInPixels(splat) < 0.5;
            float2 offset = CornerOf(source.number % 3u) * (isNarrow ? 0.72 : 1.025);
            float3 position = splat.center + HALF_SIZE * (offset.x * splat.axis0 + offset.y * splat.axis1);
            corner.position = mul(UNITY_MATRIX_VP, ToWorld(position, 1));
            corner.offset = isNarrow ? float2(0, 0) : offset;
            corner.steady = corner.offset;
            #if defined(UNITY_PASS_SHADOWCASTER)
                corner.position = UnityApplyLinearShadowBias(corner.position);
            #else
                float3 stored = ReadColor(index).rgb / 255.0 + Harmonics(index, splat.center - Eye());
                corner.color = Fogged(pow(max(stored, 0.0), 2.2) * _Brightness, DepthOf(ToWorld(splat.center, 1)));
            #endif
            return corner;
        }

        // About how far a point is inside the outline, in half-sizes.
        float Margin(float2 offset)
        {
            float2 powers = pow(abs(offset) + 1e-6, 2.2);
            return (0.9835 - powers.x - powers.y) / 2.0;
        }

        // MSAA softens the last pixel within the outline. It goes by whole samples, since adapters dither differently.
        float4 Shade(Corner corner) : SV_Target
        {
            float ramp = 2.0 * dot(fwidth(corner.steady), abs(corner.offset)) + 1e-6;
            float coverage = floor(4.0 * saturate(0.4 + Margin(corner.offset) / ramp) + 0.5) / 4.0;
            clip(coverage - 0.4);
            return float4(corner.color, coverage);
        }

        float4 Solid(Corner corner) : SV_Target
        {
            clip(Margin(corner.offset));
            return float4(0, 0, 0, 0);
        }
        ENDCG

        Pass
        {
            AlphaToMask On

            CGPROGRAM
            #pragma target 3.5
            #pragma vertex Place
            #pragma fragment Shade
            #pragma multi_compile_instancing
            #pragma multi_compile_fog
            ENDCG
        }

        // For the depth texture, and for shadows if the renderer is told to cast them.
        Pass
        {
            Tags { "LightMode" = "ShadowCaster" }

            CGPROGRAM
            #pragma target 3.5
            #pragma vertex Place
            #pragma fragment Solid
            #pragma multi_compile_instancing
            #pragma multi_compile_shadowcaster
            ENDCG
        }
    }
}
