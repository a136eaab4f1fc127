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

        Corner Place(MeshVertex source)
        {
            Corner corner;
            UNITY_SETUP_INSTANCE_ID(source);
            UNITY_INITIALIZE_OUTPUT(Corner, corner);
            UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(corner);
            uint index = source.number / 3u;
            Splat splat = ReadSplat(index, 14.0, 180.0);
            // The outline is a little squarer than a circle, and a half-size is 2.5 standard deviations.
            corner.offset = CornerOf(source.number % 3u) * 1.025;
            corner.steady = corner.offset;
            float3 position = splat.center + 2.5 * (corner.offset.x * splat.axis0 + corner.offset.y * splat.axis1);
            corner.position = mul(UNITY_MATRIX_VP, ToWorld(position, 1));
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

        // MSAA smooths the outline, by whole samples. A swatch of a pixel or two gets all or nothing, since a part
        // of a pixel always means the same samples, and a crowd of such swatches would stay hazy.
        float4 Shade(Corner corner) : SV_Target
        {
            float2 pixel = fwidth(corner.steady);
            float outward = max(pixel.x, pixel.y) > 0.7 ? 0.0 : 0.8 * dot(pixel, abs(corner.offset));
            float coverage = floor(4.0 * saturate(0.5 + Margin(corner.offset) / (outward + 1e-6)) + 0.5) / 4.0;
            clip(coverage - 0.1);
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
