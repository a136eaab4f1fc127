// Draws the textures of a vrkiln or slapsplat capture, without animation or other packages.
// It needs geometry shaders and the built-in render pipeline. vrkiln rewrites this file: edit a copy.
Shader "vrkiln/Static Splats"
{
    Properties
    {
        [NoScaleOffset] _GeoData ("Image", 2D) = "black" {}
        [NoScaleOffset] _OrderData ("Order", 2D) = "black" {}
        _CustomScale ("Size", Float) = 1
        [Toggle(_UseSH)] _UseSH ("Use Harmonics", Float) = 0
        [NoScaleOffset] _SHData ("Harmonics", 2D) = "gray" {}
        _SHImpact ("Harmonics Impact", Float) = 1
        [Toggle(_EnablePaintSwatch)] _EnablePaintSwatch ("Use Brush", Float) = 0
        [NoScaleOffset] _Swatch ("Brush", 2D) = "red" {}
        [Toggle(_Obeloid)] _Obeloid ("Obeloids", Float) = 0
        [Toggle(_Lit)] _Lit ("Lit by the World", Float) = 0
        _Brightness ("Brightness", Float) = 1
        _Gamma ("Gamma", Float) = 1.5714
        _EmissionAmount ("Emission", Float) = 0
        _AlphaCull ("Hide Below Opacity", Range(0, 1)) = 0
        _ColorCull ("Hide Below Colour", Range(0, 2)) = 0
    }

    CGINCLUDE
    #include "UnityCG.cginc"

    Texture2D<float4> _GeoData;
    Texture2D<float> _OrderData;
    Texture2D<float4> _SHData;
    Texture2D<float4> _Swatch;
    SamplerState sampler_linear_clamp;
    float4 _LightColor0;
    float _CustomScale, _SHImpact, _Brightness, _Gamma, _EmissionAmount, _AlphaCull, _ColorCull;

    struct MeshPoint
    {
        float4 vertex : POSITION;
        UNITY_VERTEX_INPUT_INSTANCE_ID
    };

    struct PassedPoint
    {
        float4 position : SV_POSITION;
        UNITY_VERTEX_INPUT_INSTANCE_ID
    };

    struct Corner
    {
        float4 position : SV_POSITION;
        // From -1 to 1 across the quad.
        float2 offset : TEXCOORD0;
        // For an obeloid, alpha is 1 over the eye's distance from it, in its own radii.
        nointerpolation float4 color : TEXCOORD1;
        // Clip-space z and w of the quad, then of the eye.
        float4 depths : TEXCOORD2;
        UNITY_FOG_COORDS(3)
        UNITY_VERTEX_OUTPUT_STEREO
    };

    PassedPoint PassPoint(MeshPoint source)
    {
        PassedPoint passed;
        UNITY_SETUP_INSTANCE_ID(source);
        UNITY_TRANSFER_INSTANCE_ID(source, passed);
        passed.position = source.vertex;
        return passed;
    }

    float3 Rotate(float3 direction, float4 turn)
    {
        return direction + 2 * cross(turn.xyz, cross(turn.xyz, direction) + turn.w * direction);
    }

    // The image texel of the splat that is this far from the front, along the camera's main axis.
    int2 TexelOf(uint rank)
    {
        float3 forward = -UNITY_MATRIX_IT_MV[2].xyz;
        float3 reach = abs(forward);
        uint axis = reach.x > max(reach.y, reach.z) ? 0 : (reach.y > reach.z ? 1 : 2);
        uint block = 2 * axis + (forward[axis] > 0 ? 0 : 1);
        uint width, height;
        _OrderData.GetDimensions(width, height);
        uint index = asuint(_OrderData.Load(int3(rank % width, rank / width + block * height / 6, 0)));
        _GeoData.GetDimensions(width, height);
        return int2(index % width, index / width);
    }

    // Bands 1 to 3. Function 11 is too large by a root of two, as in slapsplat, and the data allows for it.
    float3 Harmonics(int2 texel, float3 view)
    {
        float x = view.x, y = view.y, z = view.z;
        float basis[16] = {
            0, -0.4886025 * y, 0.4886025 * z, -0.4886025 * x,
            1.0925484 * x * y, -1.0925484 * y * z, 0.3153916 * (3 * z * z - 1), -1.0925484 * x * z,
            0.5462742 * (x * x - y * y), -0.5900436 * y * (3 * x * x - y * y), 2.8906114 * x * y * z,
            -0.6463604 * y * (5 * z * z - 1), 0.3731763 * z * (5 * z * z - 3), -0.4570458 * x * (5 * z * z - 1),
            1.4453057 * z * (x * x - y * y), -0.5900436 * x * (x * x - 3 * y * y)
        };
        float3 sum = 0;
        [unroll] for (uint term = 1; term < 16; term++)
        {
            float3 root = _SHData.Load(int3(4 * texel + int2(term % 4, term / 4), 0)).rgb - 0.5;
            sum += basis[term] * root * abs(root);
        }
        return sum * _SHImpact * _SHImpact;
    }

    // A capture holds its own light, so the world's can only take some away.
    float3 WorldLight()
    {
        #ifdef _Lit
            // Baked lights reach it through the light probes alone.
            return saturate(_LightColor0.rgb + ShadeSH9(float4(0, 0, 0, 1)));
        #else
            return 1;
        #endif
    }

    // In object space. The camera of a sun's shadows has no place, so a point far behind it stands in.
    float3 EyeFor(float3 center, float radius)
    {
        float4 place = mul(unity_WorldToObject, mul(UNITY_MATRIX_I_V, float4(0, 0, 0, 1)));
        float4 back = mul(unity_WorldToObject, mul(UNITY_MATRIX_I_V, float4(0, 0, 1, 0)));
        return UNITY_MATRIX_P[3].w > 0.5 ? center + normalize(back.xyz) * radius * 1000 : place.xyz;
    }

    // A splat's four corners. False if it is hidden.
    bool MakeQuad(uint rank, out Corner corners[4])
    {
        [unroll] for (uint blank = 0; blank < 4; blank++)
        {
            UNITY_INITIALIZE_OUTPUT(Corner, corners[blank]);
        }
        int2 texel = TexelOf(rank);
        uint4 bits = asuint(_GeoData.Load(int3(texel, 0)));
        float4 color = float4((bits.wwww >> uint4(0, 8, 16, 24)) & 255) / 255;
        if (color.a < _AlphaCull || length(color.rgb) < _ColorCull) return false;

        float3 center = float3(asint(bits.xxy << uint3(16, 0, 16)) >> 16) / 1000;
        float3 halfSize = exp((float3((bits.yyz >> uint3(16, 24, 0)) & 255) - 0.5) / 32 - 7) * _CustomScale;
        halfSize = max(halfSize, 0.03 * length(halfSize));
        float3 axis = float3(asint(bits.zzz << uint3(16, 8, 0)) >> 24) / 127;
        float4 turn = normalize(float4(axis, sqrt(saturate(1 - dot(axis, axis)))));
        float3 eye = EyeFor(center, length(halfSize));

        #ifdef _UseSH
            color.rgb += Harmonics(texel, normalize(center - eye));
        #endif
        float3 tint = pow(max(color.rgb * _Brightness, 0), _Gamma);
        float3 light = WorldLight() + _EmissionAmount * tint;

        // The quad's edges, in the space where the splat is the unit sphere.
        float3 along = float3(1, 0, 0), across = float3(0, 1, 0);
        #ifdef _Obeloid
            // A quad that faces the eye, and whose inscribed circle is the ellipsoid's outline.
            float3 toEye = Rotate(eye - center, float4(-turn.xyz, turn.w)) / halfSize;
            float nearness = rsqrt(dot(toEye, toEye));
            if (nearness > 0.999) return false;
            toEye *= nearness;
            along = normalize(cross(toEye, abs(toEye.z) > 0.7 ? along : float3(0, 0, 1)));
            along *= rsqrt(1 - nearness * nearness);
            across = cross(toEye, along);
            color = float4(tint * light, nearness);
        #else
            color = float4(pow(tint, 1.4) * light, 1);
        #endif

        [unroll] for (uint index = 0; index < 4; index++)
        {
            Corner corner = corners[index];
            UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(corner);
            corner.offset = float2(index & 1, index >> 1) * 2 - 1;
            float3 local = corner.offset.x * along + corner.offset.y * across;
            corner.position = UnityObjectToClipPos(center + Rotate(local * halfSize, turn));
            corner.color = color;
            corner.depths = float4(corner.position.zw, UnityObjectToClipPos(eye).zw);
            UNITY_TRANSFER_FOG(corner, corner.position);
            corners[index] = corner;
        }
        return true;
    }

    [maxvertexcount(4)]
    void ExpandSplat(point PassedPoint passed[1], uint rank : SV_PrimitiveID, inout TriangleStream<Corner> quad)
    {
        UNITY_SETUP_INSTANCE_ID(passed[0]);
        Corner corners[4];
        if (!MakeQuad(rank, corners)) return;
        [unroll] for (uint index = 0; index < 4; index++) quad.Append(corners[index]);
    }

    #ifdef _Obeloid
    float4 ShadeSplat(Corner corner, out float depth : SV_Depth) : SV_Target
    #else
    float4 ShadeSplat(Corner corner) : SV_Target
    #endif
    {
        float4 color = float4(corner.color.rgb, 1);
        #if defined(_Obeloid)
            float offCenter = dot(corner.offset, corner.offset);
            clip(1 - offCenter);
            // The ray meets the ellipsoid this part of the way from the quad to the eye.
            float nearness = corner.color.a;
            float spread = offCenter * nearness * nearness / (1 - nearness * nearness);
            float towardsEye = (spread + nearness * sqrt(saturate(1 - offCenter))) / (spread + 1);
            float2 hit = lerp(corner.depths.xy, corner.depths.zw, towardsEye);
            depth = hit.x / hit.y;
        #elif defined(_EnablePaintSwatch)
            float4 paint = _Swatch.Sample(sampler_linear_clamp, corner.offset.yx / 2 + 0.5);
            clip(0.08 - paint.b);
            color.rgb *= saturate(1 - 6 * paint.g);
        #else
            float2 powers = pow(abs(corner.offset), 2.2);
            clip(1.7 * (1.1 - (powers.x + powers.y) / 1.1) - 0.35);
        #endif
        UNITY_APPLY_FOG(corner.fogCoord, color);
        return color;
    }
    ENDCG

    SubShader
    {
        // Batching would renumber the points, and a point's number is all that tells it from the next.
        Tags { "RenderType" = "Opaque" "DisableBatching" = "True" }
        Cull Off

        Pass
        {
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma target 5.0
            #pragma vertex PassPoint
            #pragma geometry ExpandSplat
            #pragma fragment ShadeSplat
            #pragma multi_compile_instancing
            #pragma multi_compile_fog
            #pragma shader_feature_local _UseSH
            #pragma shader_feature_local _EnablePaintSwatch
            #pragma shader_feature_local _Obeloid
            #pragma shader_feature_local _Lit
            ENDCG
        }

        // Fills the camera's depth texture, which water, fog and depth of field read, and shadow maps.
        Pass
        {
            Tags { "LightMode" = "ShadowCaster" }

            CGPROGRAM
            #pragma target 5.0
            #pragma vertex PassPoint
            #pragma geometry ExpandCaster
            #pragma fragment ShadeSplat
            #pragma multi_compile_instancing
            #pragma multi_compile_shadowcaster
            #pragma shader_feature_local _EnablePaintSwatch
            #pragma shader_feature_local _Obeloid

            [maxvertexcount(4)]
            void ExpandCaster(point PassedPoint passed[1], uint rank : SV_PrimitiveID, inout TriangleStream<Corner> quad)
            {
                UNITY_SETUP_INSTANCE_ID(passed[0]);
                Corner corners[4];
                if (!MakeQuad(rank, corners)) return;
                [unroll] for (uint index = 0; index < 4; index++)
                {
                    Corner corner = corners[index];
                    corner.position = UnityApplyLinearShadowBias(corner.position);
                    corner.depths.xy = corner.position.zw;
                    quad.Append(corner);
                }
            }
            ENDCG
        }
    }
}
